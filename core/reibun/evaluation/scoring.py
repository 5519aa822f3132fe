"""Compares results with annotations. What an example leaves unannotated is not scored."""

import json
from collections import Counter
from collections.abc import Iterable

from pydantic import JsonValue

from reibun.evaluation.report import NONE, Confusion, Mistake, Phrase, Report, Score, joined
from reibun.examples import Example, ExampleLike, ExampleSpan, as_example
from reibun.results import Result
from reibun.tokens import words_of

# A label, and its value as JSON.
_Feature = tuple[str, str]


def score(pairs: Iterable[tuple[ExampleLike, Result]]) -> Report:
    """Score results against the examples whose texts they answer."""
    scorer = _Scorer()
    for example, result in pairs:
        scorer.add(as_example(example), result)
    return scorer.finish()


def phrase_of(span: ExampleSpan, text: str) -> Phrase:
    """A span without white space at its edges, which no result has."""
    marked = text[span.start : span.end]
    start = span.end - len(marked.lstrip())
    return Phrase(start, start + len(marked.strip()), span.label, marked.strip())


def was_looked_for(label: str, example: Example) -> bool:
    return example.spans is not None and (example.annotated is None or label in example.annotated)


class _Scorer:
    def __init__(self) -> None:
        self.report = Report()
        self.intent_confusions: Counter[tuple[str, str]] = Counter()
        self.label_confusions: Counter[tuple[str, str]] = Counter()

    def add(self, example: Example, result: Result) -> None:
        intents = None if example.intents is None else sorted(example.intents)
        found_intents = sorted({intent.name for intent in result.intents})
        if intents is not None:
            self._add_intents(intents, found_intents, result)
        mistake = Mistake(
            example.text,
            example.expected,
            intents,
            found_intents,
            *self._add_spans(example, result),
            *self._add_features(example, result),
        )
        self.report.examples += 1
        if intents is not None or example.spans is not None:
            is_wrong = mistake.has_wrong_intents or mistake.missed_spans or mistake.extra_spans
            self.report.sentences.add(not is_wrong)
        if mistake.differences():
            self.report.errors.append(mistake)

    def finish(self) -> Report:
        report = self.report
        report.spans, report.features = _total(report.per_label), _total(report.per_feature)
        report.per_label = dict(sorted(report.per_label.items()))
        report.per_feature = dict(sorted(report.per_feature.items()))
        report.per_intent = dict(sorted(report.per_intent.items()))
        report.intent_confusions = _most_frequent_first(self.intent_confusions)
        report.label_confusions = _most_frequent_first(self.label_confusions)
        return report

    def _add_intents(self, annotated: list[str], found: list[str], result: Result) -> None:
        self.report.intents.add(annotated == found)
        _count(self.report.per_intent, annotated, found, [name for name in found if name in annotated])
        if annotated != found:
            self.intent_confusions[joined(annotated), joined(found)] += 1
        for intent in result.intents:
            self.report.intent_calibration.add(intent.confidence, intent.name in annotated)

    def _add_spans(self, example: Example, result: Result) -> tuple[list[Phrase], list[Phrase]]:
        annotated = {phrase_of(span, example.text) for span in _scored_spans(example)}
        confidences = {
            Phrase(span.start, span.end, span.label, span.text): span.confidence
            for span in result.spans
            if was_looked_for(span.label, example)
        }
        found = set(confidences)
        sides = (annotated, found, annotated & found)
        _count(self.report.per_label, *([phrase.label for phrase in side] for side in sides))
        for phrase, confidence in confidences.items():
            self.report.span_calibration.add(confidence, phrase in annotated)
        missed, extra = sorted(annotated - found), sorted(found - annotated)
        self.label_confusions.update(_label_pairs(missed, extra))
        return missed, extra

    def _add_features(self, example: Example, result: Result) -> tuple[list[str], list[str]]:
        annotated, found = Counter(_annotated_features(example)), Counter(_found_features(example, result))
        sides = (annotated, found, annotated & found)
        _count(self.report.per_feature, *([label for label, _ in side.elements()] for side in sides))
        missed, extra = (
            [f"{label}: {value}" for label, value in side.elements()]
            for side in (annotated - found, found - annotated)
        )
        return missed, extra


def _scored_spans(example: Example) -> list[ExampleSpan]:
    return [span for span in example.spans or () if was_looked_for(span.label, example)]


def _annotated_features(example: Example) -> Iterable[_Feature]:
    for span in _scored_spans(example):
        phrase = example.text[span.start : span.end].strip()
        yield span.label, _as_json(phrase if span.value is None else span.value)
        yield from ((feature.label, _as_json(feature.value)) for feature in span.features)


def _found_features(example: Example, result: Result) -> Iterable[_Feature]:
    # Where the annotation gives no value, the right phrase is all that can be asked for.
    valueless: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for marked in _scored_spans(example):
        if marked.value is None:
            phrase = example.text[marked.start : marked.end].strip()
            valueless.setdefault((marked.label, words_of(phrase)), []).append(phrase)
    seen = set()
    for feature in result.features:
        span, value = result.spans[feature.span], feature.value
        if feature.span not in seen and (phrases := valueless.get((feature.label, words_of(span.text)))):
            value = phrases.pop()
        seen.add(feature.span)
        if was_looked_for(span.label, example):
            yield feature.label, _as_json(value)


def _as_json(value: JsonValue) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return json.dumps(whole, ensure_ascii=False, sort_keys=True)


def _label_pairs(missed: list[Phrase], extra: list[Phrase]) -> Iterable[tuple[str, str]]:
    """Each missed span with an extra one that overlaps it. A pair of equal labels has the wrong edges."""
    unpaired = list(extra)
    for phrase in missed:
        rival = next((each for each in unpaired if each.start < phrase.end and phrase.start < each.end), None)
        if rival:
            unpaired.remove(rival)
        yield phrase.label, rival.label if rival else NONE
    yield from ((NONE, phrase.label) for phrase in unpaired)


def _count(scores: dict[str, Score], annotated: list[str], found: list[str], right: list[str]) -> None:
    for name in annotated:
        scores.setdefault(name, Score()).annotated += 1
    for name in found:
        scores.setdefault(name, Score()).found += 1
    for name in right:
        scores[name].right += 1


def _total(scores: dict[str, Score]) -> Score:
    return Score(
        sum(each.annotated for each in scores.values()),
        sum(each.found for each in scores.values()),
        sum(each.right for each in scores.values()),
    )


def _most_frequent_first(counts: Counter[tuple[str, str]]) -> list[Confusion]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Confusion(annotated, found, count) for (annotated, found), count in ranked]
