"""Snips NLU datasets, and the files of the 2017 Snips benchmark."""

from pydantic import Field, TypeAdapter

from reibun.entities import Kind
from reibun.formats.collector import Collector
from reibun.formats.foreign import Foreign, add_built_in, from_chunks, role_of
from reibun.formats.notes import quoted
from reibun.formats.source import Source

_KINDS: dict[str, Kind] = {
    "snips/number": "number",
    "snips/ordinal": "ordinal",
    "snips/date": "date",
    "snips/time": "time",
    "snips/datetime": "datetime",
    "snips/duration": "duration",
    "snips/amountOfMoney": "money",
}


class _Chunk(Foreign):
    text: str
    entity: str | None = None
    slot_name: str | None = None


class _Utterance(Foreign):
    data: list[_Chunk]


class _Intent(Foreign):
    utterances: list[_Utterance]


class _Entry(Foreign):
    value: str
    synonyms: list[str] = Field(default=[])


class _Entity(Foreign):
    data: list[_Entry] = Field(default=[])
    use_synonyms: bool = True
    automatically_extensible: bool = True
    matching_strictness: float = 1.0


class _File(Foreign):
    language: str | None = None
    intents: dict[str, _Intent]
    entities: dict[str, _Entity] = Field(default={})


def read(source: Source, found: Collector) -> None:
    if isinstance(source.json, dict) and "intents" not in source.json:
        for intent, utterances in (
            TypeAdapter(dict[str, list[_Utterance]]).validate_python(source.json).items()
        ):
            _add_intent(intent, utterances, found)
        return
    file = _File.model_validate(source.json)
    found.language = file.language
    for name, given in file.intents.items():
        _add_intent(name, given.utterances, found)
    for name, entity in file.entities.items():
        if name.startswith("snips/"):
            add_built_in(name, _KINDS, found)
        else:
            _add_entity(name, entity, found)


def _add_intent(intent: str, utterances: list[_Utterance], found: Collector) -> None:
    if not utterances:
        found.notes.leave_out(f"the intent {quoted(intent)}, which has no examples")
    for utterance in utterances:
        chunks = [
            (
                chunk.text,
                role_of(entity, chunk.slot_name) if (entity := chunk.entity or chunk.slot_name) else None,
            )
            for chunk in utterance.data
        ]
        found.add_example(from_chunks(chunks) | {"intents": [intent]})


def _add_entity(name: str, entity: _Entity, found: Collector) -> None:
    found.describe_entity(name, closed=not entity.automatically_extensible)
    for entry in entity.data:
        found.add_value(name, entry.value, entry.synonyms if entity.use_synonyms else ())
    if not entity.use_synonyms and any(entry.synonyms for entry in entity.data):
        found.notes.leave_out(f"the synonyms of {quoted(name)}, since `use_synonyms` is false")
    if entity.matching_strictness != 1:
        found.notes.leave_out(f"the `matching_strictness` of {quoted(name)}")
