"""Rasa's older training data: `rasa_nlu_data` in JSON."""

from typing import Any

from pydantic import Field, JsonValue

from reibun.dataset import Dataset
from reibun.examples import Example
from reibun.fields import Text
from reibun.formats import rasa
from reibun.formats.collector import Collector
from reibun.formats.foreign import Fields, Foreign, from_utf16, role_of
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source, json_file


class _Entity(Foreign):
    start: int
    end: int
    entity: str
    value: JsonValue = None
    role: str | None = None
    group: str | None = None


class _Example(Foreign):
    text: Text
    intent: str | None = None
    entities: list[_Entity] | None = None
    metadata: JsonValue = None


class _Synonyms(Foreign):
    value: str
    synonyms: list[str] = Field(default=[])


class _Regex(Foreign):
    name: str
    pattern: str


class _Lookup(Foreign):
    name: str
    elements: list[str] | str


class _Data(Foreign):
    common_examples: list[_Example] = Field(default=[])
    intent_examples: list[_Example] = Field(default=[])
    entity_examples: list[_Example] = Field(default=[])
    entity_synonyms: list[_Synonyms] = Field(default=[])
    regex_features: list[_Regex] = Field(default=[])
    lookup_tables: list[_Lookup] = Field(default=[])


class _File(Foreign):
    rasa_nlu_data: _Data


def read(source: Source, found: Collector) -> None:
    data = rasa.RasaData()
    add_file(source, data, found)
    data.hand_over(found)


def add_file(source: Source, data: rasa.RasaData, found: Collector) -> None:
    given = _File.model_validate(source.json).rasa_nlu_data
    for key in given.model_extra or ():
        found.notes.leave_out(f"the section {quoted(key)}")
    for example in given.common_examples + given.intent_examples + given.entity_examples:
        spans = [_span_of(entity, example.text, found.notes) for entity in example.entities or ()]
        metadata = (example.model_extra or {}) | rasa.as_metadata(example.metadata)
        data.add_example({"text": example.text, "spans": spans, "metadata": metadata}, example.intent)
    for block in given.entity_synonyms:
        data.synonyms.setdefault(block.value, []).extend(block.synonyms)
    for regex in given.regex_features:
        data.patterns.setdefault(regex.name, []).append(regex.pattern)
    for lookup in given.lookup_tables:
        if isinstance(lookup.elements, str):
            found.notes.leave_out(f"the lookup {quoted(lookup.name)}, which names a file and has no entries")
        else:
            data.lookups.setdefault(lookup.name, []).extend(lookup.elements)


def write(dataset: Dataset, notes: Notes) -> bytes:
    blocks = list(rasa.list_blocks(dataset, notes))
    data: dict[str, Any] = {
        "common_examples": [_written(example, notes) for example in dataset.examples],
        "entity_synonyms": [
            {"value": name, "synonyms": all_} for kind, name, all_ in blocks if kind == "synonym"
        ],
        "lookup_tables": [
            {"name": name, "elements": all_} for kind, name, all_ in blocks if kind == "lookup"
        ],
        "regex_features": [
            {"name": name, "pattern": each} for kind, name, all_ in blocks if kind == "regex" for each in all_
        ],
    }
    return json_file({"rasa_nlu_data": data})


def _span_of(entity: _Entity, text: str, notes: Notes) -> Fields:
    start, end, value = entity.start, entity.end, entity.value
    if isinstance(value, str) and text[start:end] != value:
        if text[from_utf16(text, start) : from_utf16(text, end)] == value:
            start, end = from_utf16(text, start), from_utf16(text, end)
            notes.add("A span's offsets count UTF-16 units, and are converted.")
        elif value and value in text[max(start - 1, 0) : end + 1] and abs(end - start - len(value)) <= 1:
            notes.add(
                f"In {quoted(text)}, a span covers {quoted(text[start:end])} "
                f"but has the value {quoted(value)}. It is kept as it is. Check its offsets."
            )
    span = {"start": start, "end": end, "group": entity.group, **role_of(entity.entity, entity.role)}
    return span if value == text[start:end] else span | {"value": value}


def _written(example: Example, notes: Notes) -> Fields:
    rasa.note_losses(example, notes)
    entities = [
        {"start": span.start, "end": span.end, "value": example.text[span.start : span.end]}
        | rasa.described(span, notes)
        for span in example.spans or ()
    ]
    intent = rasa.intent_name(example, notes)
    if example.intents == () and intent is None:
        notes.leave_out("that an example is a bare answer; it is written with no intent")
    optional = {"intent": intent, "metadata": example.metadata}
    return {"text": example.text, "entities": entities} | {
        key: each for key, each in optional.items() if each
    }
