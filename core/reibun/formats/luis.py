"""LUIS applications, schema 2 to 7."""

from collections.abc import Iterator
from itertools import cycle

from pydantic import AliasChoices, Field

from reibun.entities import Kind
from reibun.errors import InvalidDataError
from reibun.fields import Name, Text
from reibun.formats.collector import Collector
from reibun.formats.foreign import Chunk, Fields, Foreign, add_built_in, from_chunks, from_utf16, role_of
from reibun.formats.luis_patterns import Slot, sentences_of
from reibun.formats.notes import quoted
from reibun.formats.source import Source
from reibun.tokens import tokenize, words_of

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


class _Pattern(Foreign):
    text: str = Field(validation_alias=AliasChoices("pattern", "text"))
    intent: str


class _File(Foreign):
    version: str = Field(default="", alias="luis_schema_version")
    culture: str | None = None
    intents: list[_Named] = Field(default=[])
    utterances: list[_Utterance]
    entities: list[_Named] = Field(default=[])
    composites: list[_Named] = Field(default=[])
    lists: list[_List] = Field(default=[], alias="closedLists")
    regex_entities: list[_Regex] = Field(default=[])
    patterns: list[_Pattern] = Field(default=[])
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
    examples: list[tuple[str, Fields]] = [
        (each.intent, {"text": each.text, "spans": list(_spans_of(each.entities, each.text, types))})
        for each in file.utterances
    ]
    _mark_listed([fields for _, fields in examples], file.lists, found)
    examples += _from_patterns(file, _phrases_by_type(file, examples), types, found)
    spans = [span for _, fields in examples for span in fields["spans"]]
    labels = sorted({span["label"] for span in spans})
    unmarked = sorted(matched - set(map(_type_of, spans)))
    for name in unmarked:
        found.notes.add(f"LUIS finds {quoted(name)} without marks. Mark it in a few examples to extract it.")
    for intent, fields in examples:
        fields["intents"] = [] if intent == "None" else [intent]
        # Nobody looked for the types that LUIS finds by itself.
        found.add_example(fields | ({"annotated": labels} if unmarked else {}))
    for name in sorted({each.name for each in file.intents} - {intent for intent, _ in examples} - {"None"}):
        found.notes.leave_out(f"the intent {quoted(name)}, which has no examples")
    for key, what in _LEFT_OUT.items():
        if file.has(key):
            found.notes.leave_out(what)


def _type_of(span: Fields) -> str:
    return str(span.get("entity", span["label"]))


def _mark_listed(examples: list[Fields], lists: list[_List], found: Collector) -> None:
    """Mark what LUIS finds by its lists, where no mark covers it. Left plain, it would count as no span."""
    types = {
        words_of(phrase): closed.name
        for closed in lists
        for entry in closed.entries
        for phrase in (entry.value, *entry.synonyms)
    }
    lengths = sorted({len(words) for words in types if words}, reverse=True)
    for fields in examples:
        tokens = tokenize(fields["text"])
        taken = {at for span in fields["spans"] for at in range(*tokens.between(span["start"], span["end"]))}
        for length in lengths:
            for first in range(len(tokens.words) - length + 1):
                places = range(first, first + length)
                if (name := types.get(tokens.words[first : places.stop])) and taken.isdisjoint(places):
                    taken.update(places)
                    offsets = {"start": tokens.starts[first], "end": tokens.ends[places[-1]]}
                    fields["spans"].append(offsets | {"label": name})
                    found.notes.add(f"A phrase of the list {quoted(name)} is marked, as LUIS would find it.")


def _phrases_by_type(file: _File, examples: list[tuple[str, Fields]]) -> dict[str, Iterator[str]]:
    phrases = {closed.name: [entry.value for entry in closed.entries] for closed in file.lists}
    for _, fields in examples:
        for span in fields["spans"]:
            phrases.setdefault(_type_of(span), []).append(fields["text"][span["start"] : span["end"]])
    return {name: cycle(dict.fromkeys(some)) for name, some in phrases.items() if some}


def _from_patterns(
    file: _File, phrases: dict[str, Iterator[str]], types: dict[str, str], found: Collector
) -> Iterator[tuple[str, Fields]]:
    def filled(part: str | Slot) -> Chunk:
        if isinstance(part, str):
            return part, None
        entity = types.get(part.entity, part.entity)
        return next(phrases[entity]), role_of(entity, part.role or part.entity)

    for pattern in file.patterns:
        sentences = sentences_of(pattern.text)
        if not sentences:
            found.notes.leave_out(f"the pattern {quoted(pattern.text)}, which is malformed or too large")
        for parts in filter(None, sentences):
            wanted = {types.get(part.entity, part.entity) for part in parts if isinstance(part, Slot)}
            if unknown := [name for name in wanted if name not in phrases]:
                found.notes.leave_out(
                    f"a sentence of the pattern {quoted(pattern.text)}, "
                    f"as no list or mark has a phrase for {quoted(min(unknown))}; write it as an example"
                )
            else:
                found.notes.add("An example is made from a pattern.")
                yield pattern.intent, from_chunks(map(filled, parts))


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
