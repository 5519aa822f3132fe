"""Runs a test set on two revisions, and tells what changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from reibun.evaluation import score
from reibun.examples import Example
from reibun.requests import Request
from reibun_app.serving.live import LiveProject


@dataclass(frozen=True, slots=True)
class ChangedTest:
    """A test, and what is wrong in the revision that fails it."""

    text: str
    differences: list[str]


@dataclass(frozen=True, slots=True)
class Trial:
    """A test passes if its answer has the intents, spans and values that it is annotated with."""

    total: int
    passed: int
    passed_before: int
    broken: list[ChangedTest]
    fixed: list[ChangedTest]


def compare(tests: Sequence[Example], before: list[list[str]], after: list[list[str]]) -> Trial:
    outcomes = list(zip(tests, before, after, strict=True))
    return Trial(
        total=len(tests),
        passed=after.count([]),
        passed_before=before.count([]),
        broken=[ChangedTest(test.text, new) for test, old, new in outcomes if new and not old],
        fixed=[ChangedTest(test.text, old) for test, old, new in outcomes if old and not new],
    )


def mistakes(project: LiveProject, tests: Sequence[Example]) -> list[list[str]]:
    """For each test, how its answer differs from its annotation."""
    found = []
    for test in tests:
        result = project.answer(
            Request.model_validate({"text": test.text, "expected": test.expected or None})
        )
        found.append([line for mistake in score([(test, result)]).errors for line in mistake.differences()])
    return found
