"""What Rasa's YAML and JSON share: intent names, and synonyms that belong to no entity."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reibun.dataset import Dataset
from reibun.examples import Example, ExampleSpan
from reibun.formats.collector import Collector
from reibun.formats.foreign import Fields
from reibun.formats.losses import note_lost_fields
from reibun.formats.notes import Notes, quoted
from reibun.tokens import Words, words_of

FALLBACK_INTENT = "nlu_fallback"
ANSWER_INTENT = "inform"
"""Rasa needs an intent for a bare answer, and this is its usual name."""
UNTYPED_SYNONYMS = "rasa_synonyms"
"""The list that keeps the synonyms whose type nothing shows. In Rasa they hold for every type."""


@dataclass
class RasaData:
    """A bot's training data, which may come from several files."""

    examples: list[tuple[Fields, str | None, int | None]] = field(default_factory=list)
    """Each with its file, if there are several, and its line."""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    lookups: dict[str, list[str]] = field(default_factory=dict)
    patterns: dict[str, list[str]] = field(default_factory=dict)
    file: str | None = None
    """The one that is being read."""

    def add_example(self, fields: Fields, intent: str | None, line: int | None = None) -> None:
        named = {"intents": intents_of(intent)} if intent else {}
        self.examples.append((fields | named, self.file, line))

    def hand_over(self, found: Collector) -> None:
        self._separate_roles(found.notes)
        for fields, file, line in self.examples:
            with found.at(file):
                found.add_example(fields, line)
        self._add_lists(found)
        for name, patterns in self.patterns.items():
            for pattern in patterns:
                found.add_pattern(name, pattern)

    def _separate_roles(self, notes: Notes) -> None:
        """A label has one type, and in Rasa both a city and a date may have the role `from`."""
        spans = [span for fields, _, _ in self.examples for span in fields.get("spans", ())]
        types: dict[str, set[str]] = {}
        for span in spans:
            types.setdefault(span["label"], set()).add(span.get("entity", span["label"]))
        for span in spans:
            if "entity" in span and len(types[role := span["label"]]) > 1:
                span["label"] = f"{span['entity']}.{role}"
                notes.add(f"The role {quoted(role)} has several types, and becomes {quoted(span['label'])}.")

    def _add_lists(self, found: Collector) -> None:
        types = self._types_by_phrase(found.examples)
        # Where two values claim a synonym, Rasa gives it to the later one.
        owners = {other.casefold(): value for value, others in self.synonyms.items() for other in others}
        listed = set()
        for value, others in self.synonyms.items():
            owned = [other for other in others if owners[other.casefold()] == value]
            phrases = [phrase.casefold() for phrase in (value, *owned)]
            entities = sorted({entity for phrase in phrases for entity in types.get(words_of(phrase), ())})
            if len(owned) < len(others):
                found.notes.leave_out(f"synonyms of {quoted(value)} that a later value has too")
            if not entities:
                entities = [UNTYPED_SYNONYMS]
                found.notes.add(
                    f"No mark or lookup shows the entity of {quoted(value)}, so its synonyms are in the list "
                    f"{UNTYPED_SYNONYMS!r}, which only /model/parse applies. Move them to their type."
                )
            for entity in entities:
                found.add_value(entity, value, owned)
                listed |= {(entity, phrase) for phrase in phrases}
        for entity, entries in self.lookups.items():
            for entry in entries:
                if (entity, entry.casefold()) not in listed:
                    found.add_value(entity, entry)

    def _types_by_phrase(self, examples: list[Example]) -> dict[Words, set[str]]:
        types: dict[Words, set[str]] = {}
        for example in examples:
            for span in example.spans or ():
                said = example.text[span.start : span.end] if span.value is None else str(span.value)
                types.setdefault(words_of(said), set()).add(span.entity or span.label)
        for entity, entries in self.lookups.items():
            for entry in entries:
                types.setdefault(words_of(entry), set()).add(entity)
        return types


def intents_of(name: str) -> list[str]:
    names = [part.strip() for part in name.split("+")]
    return [] if name == FALLBACK_INTENT else names if all(names) else [name]


def intent_name(example: Example, notes: Notes) -> str | None:
    """None where the example names no intent, and is not one to decline."""
    if example.intents == () and not example.spans:
        return FALLBACK_INTENT
    name = "+".join(example.intents or ())
    if name and tuple(intents_of(name)) != example.intents:
        notes.add(f"The intent {quoted(name)} means something else in Rasa's files, and won't read back.")
    return name or None


def note_losses(example: Example, notes: Notes) -> None:
    note_lost_fields(example, ("expected", "annotated", "segments", "features"), notes)


def role_name(label: str, entity: str) -> str:
    return label.removeprefix(f"{entity}.") or label


def described(span: ExampleSpan, notes: Notes) -> Fields:
    """A span's fields, besides its offsets, by Rasa's names."""
    fields: Fields = {"entity": span.entity or span.label}
    if fields["entity"] != span.label:
        fields["role"] = role_name(span.label, fields["entity"])
    if span.group is not None:
        fields["group"] = str(span.group)
    if isinstance(span.value, str | int | float) and not isinstance(span.value, bool):
        fields["value"] = span.value
    elif span.value is not None:
        notes.leave_out("a span's value that is neither a text nor a number")
    return fields


def list_blocks(dataset: Dataset, notes: Notes) -> Iterator[tuple[str, str, list[str]]]:
    """The entity lists as blocks: `synonym`, `lookup` or `regex`, a name and the entries."""
    for name, entity in dataset.entities.items():
        if entity.closed or entity.kind or entity.direction:
            notes.leave_out(f"the kind of the entity type {quoted(name)}, or that it is closed")
        yield from (("synonym", value, list(others)) for value, others in entity.values.items() if others)
        if entity.values and name != UNTYPED_SYNONYMS:
            yield "lookup", name, list(dict.fromkeys(phrase for phrase, _ in entity.phrases()))
        if entity.patterns:
            yield "regex", name, list(entity.patterns)


def as_metadata(value: object) -> Fields:
    """Rasa's metadata may be any value, and ours is an object."""
    return value if isinstance(value, dict) else {} if value in (None, "") else {"value": value}
