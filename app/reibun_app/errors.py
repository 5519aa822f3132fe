"""Errors of the service, which add to those of the library.

ReibunError
├── StartupError       the service can't start as it is configured
├── ForbiddenError     the caller's key doesn't allow the request
├── NotFoundError      there is no such project, example, entity type, corpus or job
├── ConflictError      the request contradicts what is stored
├── TooLargeError      the request is past a limit on size
├── TooManyError       the request is past a limit on rate, or on work that waits
└── UnavailableError   the request is sound, and may succeed later
"""

from reibun.errors import ReibunError


class StartupError(ReibunError):
    """The service can't start as it is configured."""


class ForbiddenError(ReibunError):
    """The caller's key doesn't allow the request."""


class NotFoundError(ReibunError):
    """There is no such project, example, entity type, corpus or job."""


class ConflictError(ReibunError):
    """The request contradicts what is stored."""


class TooLargeError(ReibunError):
    """The request is past a limit on size."""


class TooManyError(ReibunError):
    """The request is past a limit on rate, or on work that waits."""

    def __init__(self, message: str, retry_after: float = 1.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnavailableError(ReibunError):
    """The request is sound, and may succeed later."""
