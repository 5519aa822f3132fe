"""What a person decides about a bootstrap's candidates, and what that writes to the project."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from reibun.bootstrap import Candidate, Report
from reibun.entities import EntityType
from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example, settle
from reibun.tokens import Words, words_of
from reibun_app.storage import entities, examples, rejections
from reibun_app.storage.provenance import labelling_job, marked
from reibun_app.storage.versions import Changes, Draft, Snapshot

Phrases = Mapping[str, Sequence[str]]
"""By entity type."""
Decision = Literal["accepted", "rejected"]

_Key = tuple[str, Words]


@dataclass(frozen=True, slots=True)
class Choice:
    """The candidates that are named, and those with a score. With neither, all."""

    named: Phrases | None = None
    min_score: float | None = None


class Review:
    """A job's report, beside the project as it is now."""

    def __init__(self, report: Report, project: Snapshot) -> None:
        self._report = report
        stored = report.entities.keys() & entities.names(project)
        self._listed = _keys({name: dict(entities.get(project, name).phrases()) for name in stored})
        self._rejected = _keys(rejections.load(project))

    def decision(self, candidate: Candidate) -> Decision | None:
        key = _key_of(candidate)
        return "accepted" if key in self._listed else "rejected" if key in self._rejected else None

    def check(self, named: Phrases) -> None:
        known = _keys(self._report.entities)
        faults = [
            Fault(f"{phrase!r} is no candidate of {name!r} in this job. Choose from its `candidates`.")
            for name, phrases in named.items()
            for phrase in phrases
            if (name, words_of(phrase)) not in known
        ]
        if faults:
            raise InvalidDataError(faults)

    def kept(self, choice: Choice) -> dict[str, list[str]]:
        """The seeds, the chosen candidates, and those that were accepted before."""
        self.check(choice.named or {})
        named = _keys(choice.named or {})
        floor = 0.0 if choice.named is None and choice.min_score is None else choice.min_score
        candidates = {_key_of(candidate): candidate for candidate in self._report.candidates}

        def is_kept(key: _Key) -> bool:
            if key not in candidates or key in named or key in self._listed:
                return True
            return floor is not None and candidates[key].score >= floor and key not in self._rejected

        return {
            name: [phrase for phrase in phrases if is_kept((name, words_of(phrase)))]
            for name, phrases in self._report.entities.items()
        }

    def add_values(self, draft: Draft, kept: Phrases) -> dict[str, list[str]]:
        """List the phrases that are no value or synonym yet, and return those."""
        new = {
            name: fresh
            for name, phrases in kept.items()
            if (fresh := [phrase for phrase in phrases if (name, words_of(phrase)) not in self._listed])
        }
        entities.merge(draft, {name: EntityType.model_validate(phrases) for name, phrases in new.items()})
        rejections.remove(draft, new)
        return new


def usable_examples(labelled: Iterable[dict[str, Any]], kept: Phrases) -> list[Example]:
    """The lines that have spans, all of kept phrases.

    Without the span of a candidate that is merely undecided, a line would teach that it is no such phrase.
    """
    known = _keys(kept)

    def usable() -> Iterator[Example]:
        for line in labelled:
            found = {
                (each["label"], words_of(line["text"][each["start"] : each["end"]])) for each in line["spans"]
            }
            if found and found <= known:
                yield Example.model_validate(line)

    return list(settle(usable()).values())


def add_examples(draft: Draft, job_id: str, given: Sequence[Example]) -> tuple[Changes, int]:
    """Store examples as machine-labelled. Also gives how many were left out, as a person has stored them."""
    stored = examples.find(draft, [example.id for example in given])
    saved = [
        marked(_with_other_types(example, earlier) if earlier else example, job_id)
        for example in given
        if (earlier := stored.get(example.id)) is None or labelling_job(earlier)
    ]
    return examples.save(draft, saved), len(given) - len(saved)


def _with_other_types(example: Example, earlier: Example) -> Example:
    """Keep what an earlier job found of the types that this one didn't look for."""
    spans, looked_for = example.spans or (), example.annotated or ()
    others = [name for name in earlier.annotated or () if name not in looked_for]
    if earlier.text != example.text or not others:
        return example
    inherited = [
        old
        for old in earlier.spans or ()
        if old.label in others and not any(old.start < new.end and new.start < old.end for new in spans)
    ]
    together = sorted([*spans, *inherited], key=lambda span: span.start)
    return example.changed(spans=together, annotated=sorted([*looked_for, *others]))


def _key_of(candidate: Candidate) -> _Key:
    return candidate.entity, words_of(candidate.phrase)


def _keys(phrases: Mapping[str, Iterable[str]]) -> set[_Key]:
    return {(name, words_of(phrase)) for name, own in phrases.items() for phrase in own}
