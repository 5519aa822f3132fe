"""API keys. Only a digest of each is stored."""

import hashlib
import secrets
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from typing import Literal

import sqlalchemy as sa

from reibun_app.errors import NotFoundError
from reibun_app.storage import projects
from reibun_app.storage.schema import api_keys

Scope = Literal["extract", "admin"]

PREFIX = "rb_"


@dataclass(frozen=True, slots=True)
class Key:
    """All of a key but its secret."""

    id: str
    name: str
    scope: Scope
    project: str | None
    rate: float | None
    created_at: datetime

    @property
    def is_master(self) -> bool:
        return self.scope == "admin" and self.project is None


def digest_of(secret: bytes) -> str:
    """A secret has 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(secret).hexdigest()


def create(
    connection: sa.Connection, name: str, scope: Scope, project: str | None, rate: float | None
) -> tuple[Key, str]:
    """A new key and its secret."""
    if project is not None:
        projects.head_of(connection, project, lock=True)
    key = Key(secrets.token_hex(6), name, scope, project, rate, datetime.now(UTC))
    secret = f"{PREFIX}{key.id}_{secrets.token_hex(32)}"
    connection.execute(api_keys.insert().values(digest=digest_of(secret.encode()), **asdict(key)))
    return key, secret


def valid(connection: sa.Connection, *, lock: bool = False) -> dict[str, Key]:
    """By digest, oldest first."""
    query = sa.select(api_keys.c.digest, *(api_keys.c[field.name] for field in fields(Key)))
    query = query.where(api_keys.c.revoked_at.is_(None)).order_by(api_keys.c.created_at, api_keys.c.id)
    rows = connection.execute(query.with_for_update() if lock else query)
    return {digest: Key(*rest) for digest, *rest in rows}


def are_used(connection: sa.Connection) -> bool:
    """Revoked keys count, so that revoking the last one doesn't open the service to all."""
    return bool(connection.scalar(sa.select(api_keys.select().exists())))


def revoke(connection: sa.Connection, key_id: str) -> None:
    update = api_keys.update().where(api_keys.c.id == key_id, api_keys.c.revoked_at.is_(None))
    if not connection.execute(update.values(revoked_at=datetime.now(UTC))).rowcount:
        raise NotFoundError(f"There is no key {key_id!r}. `reibun keys list` and GET /keys give their ids.")
