"""A stored sentence returns its stored annotation. What it leaves unannotated comes from the alignment."""

from collections.abc import Mapping
from dataclasses import replace

from reibun.examples import Example, example_id
from reibun.phrases.labels import without_role
from reibun.requests import Request
from reibun.results import Mark, Match, Piece, Result, Span, Step
from reibun.tokens import Tokens, Words


def stored_example(examples: Mapping[str, Example], words: Words, request: Request) -> Example | None:
    """The example that has the input's words, if it answers the same question and its intents are allowed."""
    expected = set(request.expected or ())
    example = examples.get(example_id(words, expected))
    if example is None and expected:
        example = _if_it_answers(examples.get(example_id(words)), expected)
    if example is None or request.allowed_intents is None:
        return example
    return example if set(example.intents or ()) <= set(request.allowed_intents) else None


def _if_it_answers(unasked: Example | None, expected: set[str]) -> Example | None:
    """ "Four" as a head count says nothing about "four" after "at what time?"."""
    if unasked is None:
        return None
    names = {name for span in unasked.spans or () for name in (span.label, span.entity)}
    return unasked if not names or expected & {*names, *(unasked.intents or ())} else None


def is_complete(example: Example) -> bool:
    return example.intents is not None and example.spans is not None and example.annotated is None


def completed(stored: Result, example: Example, aligned: Result) -> Result:
    """The stored result, with the aligned one's intents and spans for what the example doesn't annotate."""
    added = [span for span in aligned.spans if _is_news(span, example, stored.spans)]
    kept = [span for span in stored.spans if not any(_overlap(span, other) for other in added)]
    merged = Result(stored.text, (aligned if example.intents is None else stored).intents, [], [])
    sources = [(span, source) for spans, source in ((kept, stored), (added, aligned)) for span in spans]
    for span, source in sorted(sources, key=lambda pair: (pair[0].start, pair[0].end)):
        index = next(at for at, each in enumerate(source.spans) if each is span)
        merged.features += [
            replace(each, span=len(merged.spans)) for each in source.features if each.span == index
        ]
        owners = (at for at, intent in enumerate(merged.intents) if intent.start <= span.start < intent.end)
        merged.spans.append(replace(span, intent=next(owners, None)))
    if example.spans is None or example.annotated is not None:
        merged.withdrawn = aligned.withdrawn
    if stored.matches is not None:
        merged.matches = stored.matches + (aligned.matches or [])
    return merged


def stored_match(tokens: Tokens, example: Example, result: Result) -> Match:
    labels = {at: span.label for span in result.spans for at in range(*tokens.between(span.start, span.end))}
    steps = [
        Step("match", start, end, tokens.text[start:end], tokens.words[at], 0.0, labels.get(at))
        for at, (start, end) in enumerate(zip(tokens.starts, tokens.ends, strict=True))
    ]
    marks = [Mark(span.start, span.end, span.label) for span in result.spans]
    piece = Piece(example.id, example.text, tokens.starts[0], tokens.ends[-1], steps)
    return Match(True, list(example.intents or ()), marks, 0.0, [piece])


def _is_news(span: Span, example: Example, stored: list[Span]) -> bool:
    """Whether an aligned span says something that the example leaves open, such as a marked city's role."""
    if example.spans is None:
        return True
    if example.annotated is None or span.label in example.annotated:
        return False
    rivals = [other for other in stored if _overlap(span, other)]
    return all(
        other.label in (span.entity, span.label.rpartition(".")[2], without_role(span.label))
        for other in rivals
    )


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
