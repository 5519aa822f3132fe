"""Spans marked as in Rasa: `[Leeds](city)`, `[Brum](city:Birmingham)`, `[Leeds]{"entity": ...}`."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from reibun.errors import InvalidDataError
from reibun.examples import ExampleSpan
from reibun.formats.foreign import Fields, role_of
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import json_line, parse_json
from reibun.limits import MAX_NAME_LENGTH, MAX_PHRASE_LENGTH

_MARK = re.compile(
    rf"""
    \[ (?P<phrase>[^\[\]]+) \]
    (?: \( (?P<label>[^:()]{{1,{MAX_NAME_LENGTH}}}) (?: : (?P<value>[^)]{{1,{MAX_PHRASE_LENGTH}}}) )? \)
      | (?= \{{ | \[\s*\{{ ) )
    """,
    re.VERBOSE,
)
_NEAR_MARK = re.compile(r"[\]］] ?[(（{]")
_PLAIN_LABEL = re.compile(r"[^:()\[\]]+")
_SPAN_KEYS = {"entity", "role", "label", "group", "value", "features"}


def parse(marked: str, notes: Notes, line: int | None = None) -> Fields:
    """The text without its marks, and the spans that they make."""
    texts, spans, length, done = [], [], 0, 0
    while mark := _MARK.search(marked, done):
        before, phrase = marked[done : mark.start()], mark["phrase"]
        start = length + len(before) + len(phrase) - len(phrase.lstrip())
        annotations, done = _annotations(mark)
        spans += [{"start": start, "end": start + len(phrase.strip()), **each} for each in annotations]
        texts += [before, phrase]
        length += len(before) + len(phrase)
    text = "".join(texts) + marked[done:]
    if _NEAR_MARK.search(text):
        notes.add(
            f"{quoted(marked)} has brackets that make no mark. A mark is written [phrase](label).", line
        )
    return {"text": text, "spans": spans}


def write(text: str, spans: Iterable[ExampleSpan], describe: Callable[[ExampleSpan], Fields]) -> str | None:
    """A text with marks, or None where brackets of its own or overlapping spans would be misread."""
    pieces, done = [], 0
    for (start, end), same in groupby(spans, key=lambda span: (span.start, span.end)):
        before, phrase = text[done:start], text[start:end]
        if start < done or phrase != phrase.strip() or re.search(r"[\[\]]", phrase):
            return None
        # Rasa would start the mark at a bracket that is still open, or take it for a part of the last one.
        if before.rfind("[") > before.rfind("]") or _looks_marked(before + "["):
            return None
        pieces += [before, f"[{phrase}]", _annotation([describe(span) for span in same])]
        done = end
    return None if _looks_marked(text[done:]) else "".join(pieces) + text[done:]


def span_fields(annotation: Any) -> Fields:
    """A span's fields, from Rasa's names for them or our own."""
    if not isinstance(annotation, dict) or not (annotation.get("entity") or annotation.get("label")):
        raise InvalidDataError('A mark has no entity. Write it as [phrase]{"entity": "city"}.')
    if unknown := sorted(annotation.keys() - _SPAN_KEYS):
        raise InvalidDataError(f"A mark has no key {quoted(unknown[0])}. Use entity, role, group and value.")
    label = annotation.get("role") or annotation.get("label")
    others = {key: annotation[key] for key in ("value", "features", "group") if key in annotation}
    return role_of(annotation.get("entity") or str(label), label) | others


def _annotations(mark: re.Match[str]) -> tuple[list[Fields], int]:
    """What follows a mark's phrase, and where that ends."""
    if mark["label"]:
        value = {"value": mark["value"].strip()} if mark["value"] else {}
        return [{"label": mark["label"], **value}], mark.end()
    try:
        _, end = json.JSONDecoder().raw_decode(mark.string, mark.end())
        given = parse_json(mark.string[mark.end() : end])
    except (ValueError, RecursionError):
        raise InvalidDataError(
            f"The mark on {quoted(mark['phrase'])} is not valid JSON. "
            'Write it with straight double quotes, as in [phrase]{"entity": "city"}.'
        ) from None
    return [span_fields(each) for each in (given if isinstance(given, list) else [given])], end


def _annotation(described: list[Fields]) -> str:
    first = described[0]
    if len(described) == 1 and len(first) == 1 and _PLAIN_LABEL.fullmatch(first["entity"]):
        return f"({first['entity']})"
    return json_line(described if len(described) > 1 else first)


def _looks_marked(text: str) -> bool:
    return re.search(r"\][(\[{]", text) is not None
