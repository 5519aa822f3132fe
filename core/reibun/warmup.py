"""Compiles the kernels, or loads them from disk, before the first request needs them."""

from collections.abc import Callable

from numba.core import event

from reibun.extractor import Extractor

_EXAMPLES = [
    {"text": f"go to {place}", "intents": ["go"], "spans": [{"start": 6, "end": 10, "label": "place"}]}
    for place in ("oslo", "rome")
]


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce: Callable[[str], None] | None = announce

    def on_start(self, _: object) -> None:
        if self._announce:
            self._announce("Compiling the kernels. This takes a minute or two, at the first start only.")
            self._announce = None

    def on_end(self, _: object) -> None:
        pass


def warm_up(announce: Callable[[str], None] = lambda message: None) -> None:
    """`announce` is called once if anything has to be compiled."""
    with event.install_listener("numba:compile", _Announcer(announce)):
        extractor = Extractor(_EXAMPLES)
        for method in ("fragment", "sentence", "continuous"):
            extractor.extract("go to lima and go to bern", method=method)
