"""Compiles the kernels, or loads them from disk, before the first request needs them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import get_args

from numba.core import event

from reibun.engine import Engine
from reibun.examples import ExampleLike, as_example
from reibun.fields import Method
from reibun.requests import Request
from reibun.settings import Settings
from reibun.store import ExampleStore
from reibun.thesaurus import Thesaurus

_EXAMPLES: list[ExampleLike] = [
    {"text": "go to oslo", "intents": ["go"], "spans": [{"start": 6, "end": 10, "label": "place"}]},
    {"text": "stop the music", "intents": ["stop"], "spans": []},
]
_INPUTS = ("travel to limma and stop the music", "go to oslo stop the music", "never go to oslo, go")


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce: Callable[[str], None] | None = announce

    def on_start(self, _: object) -> None:
        if self._announce:
            self._announce("Compiling the kernels. This takes a minute or two, at the first start only.")
            self._announce = None

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing(announce: Callable[[str], None]) -> Iterator[None]:
    """Call `announce` once if anything has to be compiled within the block."""
    with event.install_listener("numba:compile", _Announcer(announce)):
        yield


def warm_up(announce: Callable[[str], None] = lambda message: None) -> None:
    """Run each kernel of requests and edits once."""
    with announcing(announce):
        examples = list(map(as_example, _EXAMPLES))
        thesaurus = Thesaurus.from_tree({"verb": ["go", "travel"]})
        engine = Engine(ExampleStore(), {}, thesaurus, Settings(), None, examples)
        for method in get_args(Method):
            for text in _INPUTS:
                engine.answer(Request.model_validate({"text": text, "method": method, "explain": True}))
        engine.answer(Request.model_validate({"text": _INPUTS[0], "expected": ["go"]}))
        for example in examples:
            engine.remove(example)
            engine.add(example)
