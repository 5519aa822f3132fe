"""Work that is repeated in the background."""

import logging
import threading
from collections.abc import Callable

from reibun_app.errors import UnavailableError

log = logging.getLogger(__name__)

_RETRY_AFTER = 2.0


def repeat(chore: Callable[[], None], seconds: float, stopping: threading.Event) -> threading.Thread:
    """Do a chore now and then, in a thread that outlasts its failures."""

    def run() -> None:
        while not stopping.wait(seconds if attempt(chore) else _RETRY_AFTER):
            pass

    thread = threading.Thread(target=run, name=f"reibun-{chore.__name__}", daemon=True)
    thread.start()
    return thread


def attempt(chore: Callable[[], None]) -> bool:
    try:
        chore()
    except UnavailableError as error:
        log.warning("The chore %s failed. %s", chore.__name__, error)
        return False
    except Exception:
        log.exception("The chore %s failed.", chore.__name__)
        return False
    return True
