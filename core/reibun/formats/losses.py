"""What an example loses in a format that can hold less than ours."""

from collections.abc import Iterable

from reibun.examples import Example, ExampleSpan
from reibun.formats.notes import Notes


def note_lost_fields(example: Example, lost: Iterable[str], notes: Notes) -> None:
    """Report those of the named fields that the example or any of its spans has."""
    used = set(example.model_dump(exclude_defaults=True))
    used.update(*(span.model_dump(exclude_defaults=True) for span in example.spans or ()))
    for name in lost:
        if name in used:
            notes.leave_out(f"`{name}`")
    if example.spans is None:
        notes.add("An example whose spans are not annotated is written as if it had none.")


def without_overlaps(spans: Iterable[ExampleSpan], notes: Notes, *, allow_twins: bool) -> list[ExampleSpan]:
    """Spans in order, the longest first where they overlap. Twins have the same start and end."""
    kept: list[ExampleSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        is_twin = bool(kept) and (span.start, span.end) == (kept[-1].start, kept[-1].end)
        if not kept or span.start >= kept[-1].end or (is_twin and allow_twins):
            kept.append(span)
        else:
            notes.leave_out("a span that overlaps another")
    return kept
