"""Finds annotations that disagree with each other. A conflict is a fault; the other findings are hints."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from reibun.bulk import in_bulk
from reibun.evaluation.report import joined
from reibun.evaluation.runs import Builder, Progress, held_out_answers
from reibun.evaluation.scoring import phrase_of, was_looked_for
from reibun.examples import Example, ExampleLike, annotation_of, as_example, settle
from reibun.results import Result
from reibun.tokens import Tokens, Words, words_of

_FOLDS = 5
_EXAMPLES_SHOWN = 3
_LONGEST_PHRASE = 12
"""In tokens. Longer phrases hardly ever come twice."""
# The confidences from which the other examples count as contradicting one.
_SURE_OF_INTENT = 0.6
_SURE_OF_SPAN = 0.8
_FEW = 3
_CONFUSED_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Evidence:
    """An example that a finding is about."""

    id: str
    text: str
    annotation: str
    """The text with its spans marked, and its intents."""


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Literal["conflict", "unmarked", "similar_intents", "contradicted"]
    message: str
    examples: list[Evidence]


def check_examples(
    examples: Iterable[ExampleLike], build: Builder | None = None, *, progress: Progress | None = None
) -> list[Finding]:
    """Check examples, repeats included. With `build`, each is also extracted by the others."""
    with in_bulk():
        given = [as_example(example) for example in examples]
        settled = list(settle(given).values())
        findings = [*_conflicts(given), *_unmarked_phrases(settled)]
    folds = min(_FOLDS, len({words_of(example.text) for example in settled}))
    if build is not None and folds > 1:
        answers = list(held_out_answers(build, settled, folds, progress=progress))
        findings += [*_similar_intents(answers), *_contradicted(answers)]
    return findings


def _conflicts(examples: list[Example]) -> Iterator[Finding]:
    rivals: dict[str, list[Example]] = {}
    for example in examples:
        rivals.setdefault(example.id, []).append(example)
    for key, same in rivals.items():
        if len(same) > 1 and len(camps := {annotation_of(example): example for example in same}) > 1:
            winner = settle(same)[key]
            del camps[annotation_of(winner)]
            message = f"{winner.text!r} has {len(camps) + 1} annotations. The first one below is used."
            yield Finding("conflict", message, _evidence([winner, *camps.values()]))


@dataclass(slots=True)
class _Use:
    """A phrase in an example, with its label if it is marked."""

    example: Example
    text: str
    label: str | None
    contexts: tuple[object, object]
    """The intents with the word before, and with the word after."""


def _unmarked_phrases(examples: list[Example]) -> Iterator[Finding]:
    """Phrases left unmarked beside a word that, under the same intents, they are mostly marked beside."""
    for uses in _uses_by_phrase(examples).values():
        counts = Counter((context, use.label is None) for use in uses for context in use.contexts)
        labels = Counter(use.label for use in uses if use.label)
        label = min(labels, key=lambda name: (-labels[name], name))
        suspects = [
            use
            for use in uses
            if use.label is None
            and was_looked_for(label, use.example)
            and sum(counts[context, False] for context in use.contexts)
            >= sum(counts[context, True] for context in use.contexts)
        ]
        if suspects:
            model = next(use for use in uses if use.label == label)
            message = (
                f"{model.text!r} is marked as {label} ({labels[label]:,}×), "
                f"but not in a like place ({len(suspects):,}×)."
            )
            yield Finding("unmarked", message, _evidence([model.example, *(use.example for use in suspects)]))


def _uses_by_phrase(examples: list[Example]) -> dict[Words, list[_Use]]:
    """Where each phrase that is marked anywhere occurs: as a span, or outside all spans."""
    tokenized = [(example, example.tokens()) for example in examples if example.spans is not None]
    uses: dict[Words, list[_Use]] = {}
    for example, tokens in tokenized:
        for span in example.spans or ():
            first, last = tokens.between(span.start, span.end)
            if 0 < last - first <= _LONGEST_PHRASE:
                use = _use(example, tokens, first, last, span.label)
                uses.setdefault(tokens.words[first:last], []).append(use)
    prefixes = {phrase[:length] for phrase in uses for length in range(1, len(phrase) + 1)}
    for example, tokens in tokenized:
        marked = {at for span in example.spans or () for at in range(*tokens.between(span.start, span.end))}
        for first in range(len(tokens.words)):
            last = first + 1
            while (
                last <= len(tokens.words) and last - 1 not in marked and tokens.words[first:last] in prefixes
            ):
                if tokens.words[first:last] in uses:
                    uses[tokens.words[first:last]].append(_use(example, tokens, first, last, None))
                last += 1
    return dict(sorted(uses.items()))


def _use(example: Example, tokens: Tokens, first: int, last: int, label: str | None) -> _Use:
    setting = frozenset(example.intents or ()), example.expected
    before, after = tokens.words[max(first - 1, 0) : first], tokens.words[last : last + 1]
    return _Use(
        example, tokens.quote(first, last), label, ((setting, "before", before), (setting, "after", after))
    )


def _similar_intents(answers: list[tuple[Example, Result]]) -> Iterator[Finding]:
    sizes: Counter[str] = Counter()
    confused: dict[tuple[str, str], list[Example]] = {}
    for example, result in answers:
        annotated, found = set(example.intents or ()), {intent.name for intent in result.intents}
        sizes.update(annotated)
        if len(annotated - found) == len(found - annotated) == 1:
            first, second = sorted(annotated ^ found)
            confused.setdefault((first, second), []).append(example)
    for (first, second), examples in sorted(confused.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(examples) >= max(_FEW, _CONFUSED_SHARE * min(sizes[first], sizes[second])):
            message = (
                f"{first} and {second} are taken for each other in {len(examples):,} of their "
                f"{sizes[first] + sizes[second]:,} examples. Merge them, or add examples that differ."
            )
            yield Finding("similar_intents", message, _evidence(examples))


def _contradicted(answers: list[tuple[Example, Result]]) -> Iterator[Finding]:
    sizes = Counter(name for example, _ in answers for name in example.intents or ())
    uses = Counter(
        (words_of(example.text[span.start : span.end]), span.label)
        for example, _ in answers
        for span in example.spans or ()
    )
    ranked = [
        (-confidence, example.id, f"The others {objection} ({confidence:.0%}).", example)
        for example, result in answers
        for confidence, objection in [
            *_other_intents(example, result, sizes),
            *_other_spans(example, result, uses),
        ]
    ]
    for _, _, message, example in sorted(ranked, key=lambda each: each[:3]):
        yield Finding("contradicted", message, _evidence([example]))


def _other_intents(example: Example, result: Result, sizes: Counter[str]) -> Iterator[tuple[float, str]]:
    """An intent with few examples is passed over: the others hardly know it."""
    found = sorted({intent.name for intent in result.intents})
    confidence = min((intent.confidence for intent in result.intents), default=0)
    is_known = example.intents is not None and all(sizes[name] > _FEW for name in example.intents)
    if is_known and confidence >= _SURE_OF_INTENT and set(found).isdisjoint(example.intents or ()):
        yield confidence, f"read this as {joined(found)}"


def _other_spans(
    example: Example, result: Result, uses: Counter[tuple[Words, str]]
) -> Iterator[tuple[float, str]]:
    """A span where none is marked, or a phrase's usual label in place of one that it has only here."""
    phrases = [phrase_of(span, example.text) for span in example.spans or ()]
    for span in result.spans:
        if span.confidence < _SURE_OF_SPAN or not was_looked_for(span.label, example):
            continue
        rivals, words = (
            [each for each in phrases if each.start < span.end and span.start < each.end],
            words_of(span.text),
        )
        if not rivals:
            yield span.confidence, f"would mark {span.text!r} as {span.label}"
        elif uses[words, span.label] > 1 and all(
            each.text == span.text and uses[words, each.label] == 1 for each in rivals
        ):
            yield span.confidence, f"read {span.text!r} as {span.label}"


def _evidence(examples: list[Example]) -> list[Evidence]:
    return [
        Evidence(example.id, example.text, _annotation(example)) for example in examples[:_EXAMPLES_SHOWN]
    ]


def _annotation(example: Example) -> str:
    marks = []
    for span in sorted(example.spans or (), key=lambda span: (span.start, -span.end)):
        details = [span.value] * (span.value is not None) + [
            f"{each.label}={each.value}" for each in span.features
        ]
        marks += [(span.start, 1, "["), (span.end, 0, f"]({':'.join(map(str, [span.label, *details]))})")]
    text = example.text
    for offset, _, mark in sorted(marks, key=lambda mark: mark[:2], reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text if example.intents is None else f"{text}  -> {joined(list(example.intents))}"
