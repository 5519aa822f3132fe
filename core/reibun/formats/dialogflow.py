"""Dialogflow ES agents, as the zip that the console exports or unpacked in a folder."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field, TypeAdapter

from reibun.entities import Kind
from reibun.errors import InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.foreign import Chunk, Foreign, add_built_in, choose_language, from_chunks, role_of
from reibun.formats.notes import quoted
from reibun.formats.source import Source

_KINDS: dict[str, Kind] = {
    "sys.any": "text",
    "sys.number": "number",
    "sys.cardinal": "number",
    "sys.number-integer": "number",
    "sys.ordinal": "ordinal",
    "sys.date": "date",
    "sys.time": "time",
    "sys.date-time": "datetime",
    "sys.duration": "duration",
    "sys.unit-currency": "money",
    "sys.number-sequence": "digits",
    "sys.phone-number": "digits",
}
_PART = re.compile(r"(?P<owner>.+)_(?:usersays|entries)_(?P<language>[A-Za-z-]+)\.json")
_REFERENCE = re.compile(r"(?<!\S)@\w")


class _Agent(Foreign):
    language: str = "en"
    supported: list[str] = Field(default=[], alias="supportedLanguages")


class _Chunk(Foreign):
    text: str = ""
    meta: str | None = None
    alias: str | None = None


class _Phrase(Foreign):
    data: list[_Chunk]
    is_template: bool = Field(default=False, alias="isTemplate")


class _Intent(Foreign):
    name: str
    priority: int = 0
    is_fallback: bool = Field(default=False, alias="fallbackIntent")
    phrases: list[_Phrase] = Field(default=[], alias="userSays")


class _Entry(Foreign):
    value: str
    synonyms: list[str] = Field(default=[])


class _Entity(Foreign):
    name: str
    is_open: bool = Field(default=False, alias="automatedExpansion")
    is_regexp: bool = Field(default=False, alias="isRegexp")
    entries: list[_Entry] = Field(default=[])


_PHRASES = TypeAdapter(list[_Phrase])
_ENTRIES = TypeAdapter(list[_Entry])


def read(source: Source, found: Collector) -> None:
    files = {member.name: member for member in source.members}
    if "agent.json" not in files:
        raise InvalidDataError("There is no agent.json. Give the zip that Dialogflow ES exports.")
    agent = _Agent()
    with found.at("agent.json"):
        agent = _Agent.model_validate(files["agent.json"].json)
    if agent.has("defaultLanguageCode"):
        raise InvalidDataError("This is an agent of Dialogflow CX. Only those of Dialogflow ES can be read.")
    language = choose_language([agent.language, *agent.supported], found).lower()
    for file, part in _pairs(files, "intents/", language, found):
        with found.at(file.name):
            intent = _Intent.model_validate(file.json)
            _add_intent(intent, intent.phrases + _items(part, _PHRASES, found), found)
    for file, part in _pairs(files, "entities/", language, found):
        with found.at(file.name):
            entity = _Entity.model_validate(file.json)
            _add_entity(entity, entity.entries + _items(part, _ENTRIES, found), found)
    types = {span.entity or span.label for example in found.examples for span in example.spans or ()}
    for name in sorted(types):
        if name.startswith("sys."):
            add_built_in(name, _KINDS, found)


def _pairs(
    files: dict[str, Source], folder: str, language: str, found: Collector
) -> Iterator[tuple[Source, Source | None]]:
    """Each intent's or entity's file, with the one that holds its phrases or entries in a language."""
    owners, parts = [], {}
    for name, file in files.items():
        if name.startswith(folder) and file.suffix == ".json":
            if (part := _PART.fullmatch(name)) is None:
                owners.append(file)
            elif part["language"].lower() == language:
                parts[f"{part['owner']}.json"] = file
    for file in owners:
        yield file, parts.pop(file.name, None)
    for owner, file in parts.items():
        found.notes.leave_out(f"the file {quoted(file.name)}, since {quoted(owner)} is missing")


def _items(file: Source | None, adapter: TypeAdapter[Any], found: Collector) -> list[Any]:
    if file is not None:
        with found.at(file.name):
            return list(adapter.validate_python(file.json))
    return []


def _add_intent(intent: _Intent, phrases: list[_Phrase], found: Collector) -> None:
    for key in ("responses", "contexts", "events"):
        if intent.has(key):
            found.notes.leave_out(f"an intent's {key}, which belong in a dialog manager")
    if intent.priority < 0 or not phrases:
        reason = "is switched off" if phrases else "has no examples"
        found.notes.leave_out(f"the intent {quoted(intent.name)}, which {reason}")
        return
    for phrase in phrases:
        fields = from_chunks(map(_chunk_of, phrase.data))
        if phrase.is_template and _REFERENCE.search(fields["text"]):
            found.notes.leave_out(f"the template {quoted(fields['text'])}")
        else:
            found.add_example(fields | {"intents": [] if intent.is_fallback else [intent.name]})


def _chunk_of(chunk: _Chunk) -> Chunk:
    if not chunk.meta or chunk.meta == "@sys.ignore":
        return chunk.text, None
    return chunk.text, role_of(chunk.meta.removeprefix("@"), chunk.alias)


def _add_entity(entity: _Entity, entries: list[_Entry], found: Collector) -> None:
    is_composite = False
    for entry in entries:
        if entity.is_regexp:
            found.add_pattern(entity.name, entry.value)
        elif _REFERENCE.search(entry.value):
            is_composite = True
            found.notes.leave_out(f"an entry of {quoted(entity.name)} that is made of other entities")
        else:
            found.add_value(entity.name, entry.value, entry.synonyms)
    found.describe_entity(entity.name, closed=bool(entries) and not (entity.is_open or is_composite))
