"""Has an extractor answer examples: those of a test set, or its own with a part held out at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from reibun.errors import InvalidDataError
from reibun.evaluation.report import Report
from reibun.evaluation.scoring import score
from reibun.examples import Example, ExampleLike, as_example, settle
from reibun.fields import Method
from reibun.forking import REQUESTS_AT_ONCE, mapped
from reibun.results import Result
from reibun.tokens import Words, words_of

if TYPE_CHECKING:
    from reibun.extractor import Extractor

Progress = Callable[[int, int], None]
"""Called with the number of examples done, and the number in all."""

Builder = Callable[[list[Example]], "Extractor"]


def evaluate(
    extractor: "Extractor",
    examples: Iterable[ExampleLike],
    *,
    method: Method | None = None,
    progress: Progress | None = None,
    processes: int = 1,
) -> Report:
    """Extract from the text of each example, with its `expected`, and score the results."""
    tests = [as_example(example) for example in examples]
    results = mapped(partial(_answer, extractor, method=method), tests, processes, at_once=REQUESTS_AT_ONCE)
    return score(_followed(tests, results, progress))


def cross_validate(
    build: Builder,
    examples: Iterable[ExampleLike],
    folds: int = 5,
    *,
    progress: Progress | None = None,
    processes: int = 1,
) -> Report:
    """Score each example with an extractor that `build` makes of the folds that it is not in."""
    return score(held_out_answers(build, examples, folds, progress=progress, processes=processes))


def held_out_answers(
    build: Builder,
    examples: Iterable[ExampleLike],
    folds: int,
    *,
    progress: Progress | None = None,
    processes: int = 1,
) -> Iterator[tuple[Example, Result]]:
    parts = split_into_folds(examples, folds)

    def results_of(held_out: list[Example]) -> Iterable[Result]:
        extractor = build([each for part in parts if part is not held_out for each in part])
        results = (_answer(extractor, example) for example in held_out)
        # A process hands over its fold as a whole. Without one, progress is seen at each example.
        return list(results) if processes > 1 else results

    results = chain.from_iterable(mapped(results_of, parts, processes))
    return _followed(list(chain(*parts)), results, progress)


def split_into_folds(examples: Iterable[ExampleLike], folds: int) -> list[list[Example]]:
    """Deal the examples of each intent out evenly, in an order that depends on their content alone.

    Examples with the same words stay together, so that none is answered from a copy of itself.
    """
    same_words: dict[Words, list[Example]] = {}
    for example in settle(map(as_example, examples)).values():
        same_words.setdefault(words_of(example.text), []).append(example)
    if not 2 <= folds <= len(same_words):
        raise InvalidDataError(
            f"{len(same_words):,} different texts can't be cut into {folds} folds. "
            "There must be at least 2 folds, and a text for each."
        )
    groups = sorted(same_words.values(), key=lambda group: sorted(group[0].intents or ()))
    return [[example for group in groups[fold::folds] for example in group] for fold in range(folds)]


def _answer(extractor: "Extractor", example: Example, method: Method | None = None) -> Result:
    return extractor.extract(example.text, expected=list(example.expected) or None, method=method)


def _followed(
    examples: list[Example], results: Iterable[Result], progress: Progress | None
) -> Iterator[tuple[Example, Result]]:
    for done, answer in enumerate(zip(examples, results, strict=True), 1):
        if progress:
            progress(done, len(examples))
        yield answer
