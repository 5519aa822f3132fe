"""Who a caller is and what they may do, told from memory so that a request causes no SQL."""

import time
from collections.abc import Mapping

from reibun_app.config import Config, is_loopback, variable
from reibun_app.errors import ForbiddenError, TooManyError
from reibun_app.storage.keys import Key, Scope, digest_of


class Caller:
    """The holder of a key. Without a stored one: the operator, who may do everything."""

    def __init__(self, rate: float, key: Key | None = None) -> None:
        self.key_id = key.id if key else None
        self.name = key.name if key else None
        self.scope: Scope = key.scope if key else "admin"
        self.project = key.project if key else None
        self._rate = key.rate if key and key.rate else rate
        self._allowance = self._burst = max(self._rate, 1.0)
        self._counted_at = time.monotonic()

    def admit(self) -> None:
        """Count a request against a bucket that holds one second's worth. Only on the event loop."""
        now = time.monotonic()
        self._allowance = min(self._burst, self._allowance + (now - self._counted_at) * self._rate)
        self._counted_at = now
        if self._allowance < 1:
            raise TooManyError(
                f"This caller may make {self._rate:g} requests a second. Slow down, or ask for a key with "
                f"a higher `rate` or for a higher {variable('max_rate')}.",
                retry_after=(1 - self._allowance) / self._rate,
            )
        self._allowance -= 1

    def charge(self, requests: int) -> None:
        """Count work that was admitted as one request. The caller's next requests pay for it."""
        self._allowance -= requests

    def check_admin(self, wish: str) -> None:
        if self.scope != "admin":
            raise ForbiddenError(f"{wish} needs a key with the scope 'admin', and this one has 'extract'.")

    def check_project(self, name: str | None) -> None:
        """None stands for what belongs to no one project."""
        if self.project is not None and name != self.project:
            advice = "Use a key for all projects." if name is None else "Name that one as the `project`."
            raise ForbiddenError(f"This key is only for the project {self.project!r}. {advice}")


class Keyring:
    """The keys that were valid when the database was last read."""

    def __init__(self, config: Config) -> None:
        self.operator = Caller(config.max_rate)
        self.is_needed = self._is_always_needed = bool(config.admin_key) or not is_loopback(config.host)
        self._rate = config.max_rate
        secret = config.admin_key.encode(errors="surrogateescape")
        self._callers = self._configured = {digest_of(secret): self.operator} if secret else {}

    def update(self, keys: Mapping[str, Key], *, are_used: bool) -> None:
        known = self._callers
        stored = {digest: known.get(digest) or Caller(self._rate, key) for digest, key in keys.items()}
        self._callers = stored | self._configured
        self.is_needed = self._is_always_needed or are_used

    def holder_of(self, secret: bytes) -> Caller | None:
        """How long this takes depends on the digest alone, which tells nothing of a secret."""
        return self._callers.get(digest_of(secret))
