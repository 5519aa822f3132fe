"""Work that is spread over processes comes back as from one, and leaves none behind."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from reibun.errors import InvalidDataError, ReibunError
from reibun.forking import mapped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


@pytest.mark.parametrize(("processes", "at_once", "is_forked"), [(2, 3, True), (1, 3, False), (2, 20, False)])
def test_outcomes_come_in_order_and_little_work_stays_in_the_process(processes, at_once, is_forked):
    outcomes = list(mapped(lambda item: (-item, os.getpid()), range(20), processes, at_once=at_once))
    assert [each for each, _ in outcomes] == [-item for item in range(20)]
    assert {pid != os.getpid() for _, pid in outcomes} == {is_forked}
    assert not multiprocessing.active_children()


def test_an_error_in_a_process_is_the_callers():
    def refuse(item):
        raise InvalidDataError(f"No {item}.")

    with pytest.raises(InvalidDataError, match=r"^No 0\.$"):
        list(mapped(refuse, range(4), 2))


def test_a_killed_process_gives_a_clear_error():
    with pytest.raises(ReibunError, match="fewer processes"):
        list(mapped(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), 2))


def test_processes_end_when_their_parent_is_killed():
    code = "import time, reibun.forking as f; list(f.mapped(lambda _: (print(), time.sleep(90)), 'ab', 2))"
    parent = subprocess.Popen([sys.executable, "-u", "-c", code], stdout=subprocess.PIPE)
    assert [parent.stdout.readline() for _ in range(2)] == [b"\n"] * 2
    parent.kill()
    # The pipe ends only once all who hold it have.
    assert parent.communicate(timeout=30)[0] == b""
