"""LUIS applications, schema 2 to 7."""

from collections.abc import Iterator

from pydantic import AliasChoices, Field

from reibun.entities import Kind
from reibun.errors import InvalidDataError
from reibun.fields import Name, Text
from reibun.formats.collector import Collector
from reibun.formats.foreign import Fields, Foreign, add_built_in, from_utf16, role_of
from reibun.formats.notes import quoted
from reibun.formats.source import Source

_KINDS: dict[str, Kind] = {
    "number": "number",
    "ordinal": "ordinal",
    "ordinalV2": "ordinal",
    "datetime": "datetime",
    "datetimeV2": "datetime",
    "money": "money",
    "phonenumber": "digits",
}
_LEFT_OUT = {
    "patterns": "the patterns of intents",
    "phraselists": "the phrase lists, which are hints; a thesaurus does their job",
    "model_features": "the phrase lists, which are hints; a thesaurus does their job",
    "regex_features": "the regex features, which are hints",
}


class _Label(Foreign):
    entity: Name
    role: str | None = None
    start: int = Field(alias="startPos")
    last: int = Field(alias="endPos")
    children: list["_Label"] = Field(default=[])


class _Utterance(Foreign):
    text: Text
    intent: str
    entities: list[_Label] = Field(default=[])


class _Named(Foreign):
    name: str
    instance_of: str | None = Field(default=None, alias="instanceOf")
    children: list["_Named | str"] = Field(default=[])


class _Entry(Foreign):
    value: str = Field(alias="canonicalForm")
    synonyms: list[str] = Field(default=[], alias="list")


class _List(Foreign):
    name: str
    entries: list[_Entry] = Field(default=[], alias="subLists")


class _Regex(Foreign):
    name: str
    pattern: str = Field(alias="regexPattern")


class _File(Foreign):
    version: str = Field(default="", alias="luis_schema_version")
    culture: str | None = None
    intents: list[_Named] = Field(default=[])
    utterances: list[_Utterance]
    entities: list[_Named] = Field(default=[])
    composites: list[_Named] = Field(default=[])
    lists: list[_List] = Field(default=[], alias="closedLists")
    regex_entities: list[_Regex] = Field(default=[])
    prebuilt: list[_Named | str] = Field(
        [], validation_alias=AliasChoices("prebuiltEntities", "bing_entities")
    )


def read(source: Source, found: Collector) -> None:
    file = _File.model_validate(source.json)
    if file.version.startswith("1."):
        raise InvalidDataError(
            "Schema 1 of LUIS counts tokens, not characters. Give an export of schema 2 to 7."
        )
    found.language = file.culture
    matched = _add_types(file, found)
    types = dict(_types_of(file.entities)) | _single_children(file.composites, matched)
    spans = [list(_spans_of(each.entities, each.text, types)) for each in file.utterances]
    labels = sorted({span["label"] for some in spans for span in some})
    unmarked = sorted(matched - {span.get("entity", span["label"]) for some in spans for span in some})
    for name in unmarked:
        found.notes.add(f"LUIS finds {quoted(name)} without marks. Mark it in a few examples to extract it.")
    for utterance, own in zip(file.utterances, spans, strict=True):
        intents = [] if utterance.intent == "None" else [utterance.intent]
        fields = {"text": utterance.text, "intents": intents, "spans": own}
        # Nobody looked for the types that LUIS finds by itself.
        found.add_example(fields | ({"annotated": labels} if unmarked else {}))
    for name in sorted(
        {each.name for each in file.intents} - {each.intent for each in file.utterances} - {"None"}
    ):
        found.notes.leave_out(f"the intent {quoted(name)}, which has no examples")
    for key, what in _LEFT_OUT.items():
        if file.has(key):
            found.notes.leave_out(what)


def _add_types(file: _File, found: Collector) -> set[str]:
    """Add the types that LUIS matches without learning them, and return their names."""
    for closed in file.lists:
        found.describe_entity(closed.name, closed=True)
        for entry in closed.entries:
            found.add_value(closed.name, entry.value, entry.synonyms)
    for regex in file.regex_entities:
        found.describe_entity(regex.name, closed=True)
        found.add_pattern(regex.name, regex.pattern)
    built_in = [each if isinstance(each, str) else each.name for each in file.prebuilt]
    for name in built_in:
        add_built_in(name, _KINDS, found)
    return {*built_in, *(each.name for each in file.lists), *(each.name for each in file.regex_entities)}


def _types_of(entities: list[_Named]) -> Iterator[tuple[str, str]]:
    for entity in entities:
        if entity.instance_of:
            yield entity.name, entity.instance_of
        yield from _types_of([child for child in entity.children if isinstance(child, _Named)])


def _single_children(composites: list[_Named], matched: set[str]) -> dict[str, str]:
    """A composite with one child is what later schemas call a role."""
    only = {each.name: each.children[0] for each in composites if len(each.children) == 1}
    names = {name: child if isinstance(child, str) else child.name for name, child in only.items()}
    return {name: child for name, child in names.items() if child in matched}


def _spans_of(labels: list[_Label], text: str, types: dict[str, str]) -> Iterator[Fields]:
    for label in sorted(labels, key=lambda label: (label.start, -label.last)):
        offsets = {"start": from_utf16(text, label.start), "end": from_utf16(text, label.last + 1)}
        yield offsets | role_of(types.get(label.entity, label.entity), label.role or label.entity)
        yield from _spans_of(label.children, text, types)
