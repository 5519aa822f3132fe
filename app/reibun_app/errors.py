"""Errors of the service, which add to those of the library.

ReibunError
├── StartupError       the service can't start as it is configured
├── NotFoundError      there is no such project, example, entity type, corpus or job
├── ConflictError      the request contradicts what is stored
├── TooLargeError      the request is past a limit on size
└── UnavailableError   the request is sound, and may succeed later
"""

from reibun.errors import ReibunError


class StartupError(ReibunError):
    """The service can't start as it is configured."""


class NotFoundError(ReibunError):
    """There is no such project, example, entity type, corpus or job."""


class ConflictError(ReibunError):
    """The request contradicts what is stored."""


class TooLargeError(ReibunError):
    """The request is past a limit on size."""


class UnavailableError(ReibunError):
    """The request is sound, and may succeed later."""
