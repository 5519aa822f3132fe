"""Carries a stored example's spans over to an input that has the same words."""

from reibun.examples import ExampleSpan
from reibun.tokens import Tokens, tokenize


def group_numbers(spans: list[ExampleSpan]) -> dict[str | int | None, int]:
    """An example's own numbers, or numbers in order where it names its groups."""
    groups = dict.fromkeys(span.group for span in spans if span.group is not None)
    numbers: dict[str | int | None, int] = {group: group for group in groups if isinstance(group, int)}
    return numbers if len(numbers) == len(groups) else {group: at for at, group in enumerate(groups)}


def ranges_of(tokens: Tokens, stored_text: str, spans: list[ExampleSpan]) -> list[tuple[int, int]]:
    """Where an example's spans are in a text with the same words, even those that begin or end inside one."""
    stored = tokens if tokens.text == stored_text or not spans else tokenize(stored_text)
    ranges = []
    for span in spans:
        first, last = stored.between(span.start, span.end)
        start = tokens.starts[first] + max(span.start - stored.starts[first], 0)
        end = tokens.ends[last - 1] - max(stored.ends[last - 1] - span.end, 0)
        is_inside = start < min(end, tokens.ends[first])
        ranges.append((start, end) if is_inside else (tokens.starts[first], tokens.ends[last - 1]))
    return ranges


def cuts_of(tokens: Tokens, ranges: list[tuple[int, int]]) -> set[int]:
    return {edge for edges in ranges for edge in edges}.difference(tokens.starts, tokens.ends)
