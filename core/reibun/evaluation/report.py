"""What an evaluation finds. Shares run from 0 to 1, and are None where there was nothing to count."""

from dataclasses import asdict, dataclass, field
from typing import Any

NONE = "(none)"
"""Stands for no intent or no label in a confusion."""


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


@dataclass(slots=True)
class Score:
    """How many things were annotated, how many were found, and how many of those were right."""

    annotated: int = 0
    found: int = 0
    right: int = 0

    @property
    def precision(self) -> float | None:
        return self.right / self.found if self.found else self.f1

    @property
    def recall(self) -> float | None:
        return self.right / self.annotated if self.annotated else self.f1

    @property
    def f1(self) -> float | None:
        return _share(2 * self.right, self.annotated + self.found)

    def to_dict(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}


@dataclass(slots=True)
class Accuracy:
    """How many examples were scored, and how many were right."""

    scored: int = 0
    right: int = 0

    @property
    def share(self) -> float | None:
        return _share(self.right, self.scored)

    def add(self, is_right: bool) -> None:
        self.scored += 1
        self.right += is_right


@dataclass(slots=True)
class Bin:
    """Answers of about the same confidence."""

    count: int = 0
    confidence_sum: float = 0.0
    right: int = 0

    @property
    def confidence(self) -> float:
        return self.confidence_sum / self.count

    @property
    def accuracy(self) -> float:
        return self.right / self.count


@dataclass(slots=True)
class Calibration:
    """Confidences against how often the answers were right, in ten bins of equal width."""

    bins: list[Bin] = field(default_factory=lambda: [Bin() for _ in range(10)])

    @property
    def filled_bins(self) -> list[Bin]:
        return [each for each in self.bins if each.count]

    @property
    def error(self) -> float | None:
        """The expected calibration error: the gap between confidence and accuracy, averaged over answers."""
        gaps = sum(abs(each.confidence_sum - each.right) for each in self.bins)
        return _share(gaps, sum(each.count for each in self.bins))

    def add(self, confidence: float, is_right: bool) -> None:
        chosen = self.bins[min(int(confidence * len(self.bins)), len(self.bins) - 1)]
        chosen.count += 1
        chosen.confidence_sum += confidence
        chosen.right += is_right

    def to_dict(self) -> dict[str, Any]:
        bins = [
            {"count": each.count, "confidence": each.confidence, "accuracy": each.accuracy}
            for each in self.filled_bins
        ]
        return {"error": self.error, "bins": bins}


@dataclass(frozen=True, slots=True)
class Confusion:
    """How often one intent or label was taken for another."""

    annotated: str
    found: str
    count: int


@dataclass(frozen=True, slots=True, order=True)
class Phrase:
    """A labelled stretch of a text."""

    start: int
    end: int
    label: str
    text: str

    def __str__(self) -> str:
        return f"[{self.text}]({self.label})"


@dataclass(frozen=True, slots=True)
class Mistake:
    """How the answer to an example differs from its annotation."""

    text: str
    expected: tuple[str, ...]
    annotated_intents: list[str] | None
    found_intents: list[str]
    missed_spans: list[Phrase]
    extra_spans: list[Phrase]
    missed_features: list[str]
    extra_features: list[str]

    @property
    def has_wrong_intents(self) -> bool:
        return self.annotated_intents not in (None, self.found_intents)

    def differences(self) -> list[str]:
        """Each difference in a few words."""
        lines = []
        if self.has_wrong_intents:
            lines.append(f"{joined(self.annotated_intents or [])} was read as {joined(self.found_intents)}")
        # A wrong span takes its features with it, so they would only repeat it.
        spans_differ = self.missed_spans or self.extra_spans
        lines += [f"missed {each}" for each in (self.missed_spans if spans_differ else self.missed_features)]
        lines += [f"extra {each}" for each in (self.extra_spans if spans_differ else self.extra_features)]
        return lines


def joined(intents: list[str]) -> str:
    return "+".join(intents) or NONE


@dataclass(slots=True)
class Report:
    """How well a set of examples was extracted."""

    examples: int = 0
    spans: Score = field(default_factory=Score)
    """A span is right if its start, end and label are."""
    features: Score = field(default_factory=Score)
    """A feature is right if its label and value are."""
    intents: Accuracy = field(default_factory=Accuracy)
    """An example counts if it has exactly its set of intents."""
    sentences: Accuracy = field(default_factory=Accuracy)
    """An example counts if its intents and all of its spans are right."""
    per_label: dict[str, Score] = field(default_factory=dict)
    per_feature: dict[str, Score] = field(default_factory=dict)
    per_intent: dict[str, Score] = field(default_factory=dict)
    intent_calibration: Calibration = field(default_factory=Calibration)
    span_calibration: Calibration = field(default_factory=Calibration)
    intent_confusions: list[Confusion] = field(default_factory=list)
    label_confusions: list[Confusion] = field(default_factory=list)
    errors: list[Mistake] = field(default_factory=list)

    @property
    def intent_accuracy(self) -> float | None:
        return self.intents.share

    @property
    def sentence_accuracy(self) -> float | None:
        return self.sentences.share

    def to_dict(self) -> dict[str, Any]:
        """The report as `reibun evaluate --json` prints it."""
        tables = {"per_label": self.per_label, "per_feature": self.per_feature, "per_intent": self.per_intent}
        return {
            "examples": self.examples,
            "spans": self.spans.to_dict(),
            "features": self.features.to_dict(),
            "intent_accuracy": self.intent_accuracy,
            "sentence_accuracy": self.sentence_accuracy,
            **{
                key: {name: score.to_dict() for name, score in table.items()} for key, table in tables.items()
            },
            "intent_calibration": self.intent_calibration.to_dict(),
            "span_calibration": self.span_calibration.to_dict(),
            "intent_confusions": [asdict(confusion) for confusion in self.intent_confusions],
            "label_confusions": [asdict(confusion) for confusion in self.label_confusions],
            "errors": [asdict(mistake) for mistake in self.errors],
        }
