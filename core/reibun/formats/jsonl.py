"""Reibun's own examples: one JSON object a line."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from rapidfuzz.distance import DamerauLevenshtein

from reibun.dataset import Dataset
from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example, ExampleSpan
from reibun.formats.collector import Collector
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source, json_line, parse_json

_EXAMPLE_KEYS = frozenset(Example.model_fields)
_SPAN_KEYS = frozenset(ExampleSpan.model_fields)
# What other tools call the same things. Moving one of these to `metadata` would lose an annotation.
_OTHER_NAMES = {
    **dict.fromkeys(("utterance", "sentence", "query"), "text"),
    **dict.fromkeys(("label", "labels", "intent_name"), "intents"),
    **dict.fromkeys(("entities", "slots", "annotations"), "spans"),
}
_OTHER_SPAN_NAMES = {"role": "label", "type": "entity", "begin": "start", "stop": "end"}


def read(source: Source, found: Collector) -> None:
    for line, record in records(source, found):
        add_record(record, found, line)


def read_list(source: Source, found: Collector) -> None:
    """Examples in one JSON list, or a single example."""
    for number, record in enumerate(source.json if isinstance(source.json, list) else [source.json], 1):
        with found.at(f"item {number}"):
            add_record(_as_object(record), found)


def write(dataset: Dataset, notes: Notes) -> bytes:
    file = io.BytesIO()
    file.writelines(f"{json_line(example.to_dict())}\n".encode() for example in dataset.examples)
    return file.getvalue()


def records(source: Source, found: Collector) -> Iterator[tuple[int, dict[str, Any]]]:
    """The lines that are JSON objects. The others are faults."""
    for line, text in source.filled_lines():
        record = None
        with found.at(line):
            record = _as_object(parse_json(text, line))
        if record is not None:
            yield line, record


def add_record(record: dict[str, Any], found: Collector, line: int | None = None) -> None:
    with found.at(line):
        found.add_example(_tidied(record, found.notes, line), line)


def _as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidDataError('This is not a JSON object. Write {"text": "..."}, one to a line.')
    return value


def _tidied(record: dict[str, Any], notes: Notes, line: int | None) -> dict[str, Any]:
    """The record with its unknown keys moved to `metadata`."""
    others = take_unknown(record, _EXAMPLE_KEYS, _OTHER_NAMES)
    if "text" not in record:
        raise InvalidDataError('The example has no `text`. Add "text": "what was said".')
    for key in ("intents", "expected", "annotated"):
        if isinstance(name := record.get(key), str):
            raise InvalidDataError(f'`{key}` must be a list. Write "{key}": {json_line([name[:60]])}.')
    for key in others:
        notes.add(f"The key {quoted(key)} is not part of an example, and is moved to `metadata`.", line)
    spans = record.get("spans")
    for index, span in enumerate(spans if isinstance(spans, list) else ()):
        # A data frame writes whole numbers as 7.0.
        for edge in ("start", "end") if isinstance(span, dict) else ():
            if isinstance(span.get(edge), float) and span[edge].is_integer():
                span[edge] = int(span[edge])
        if isinstance(span, dict) and not span.keys() <= _SPAN_KEYS:
            _check_phrase(span, record["text"])
            for key, value in take_unknown(span, _SPAN_KEYS, _OTHER_SPAN_NAMES).items():
                notes.add(f"The key {quoted(key)} is not part of a span, and is moved to `metadata`.", line)
                others[f"spans[{index}].{key}"] = value
    return _with_metadata(record, others) if others else record


def _with_metadata(record: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    metadata = record.get("metadata", {})
    if not isinstance(metadata, dict):
        return record
    for key in others.keys() & metadata.keys():
        if others[key] != metadata[key]:
            raise InvalidDataError(f"{quoted(key)} is both a key of the example and in `metadata`. Keep one.")
    return {**record, "metadata": metadata | others}


def take_unknown(record: dict[str, Any], known: frozenset[str], names: Mapping[str, str]) -> dict[str, Any]:
    """Remove and return the keys that are not known. A near miss of a known one is a fault."""
    unknown = [key for key in record if key not in known]
    missing = known - record.keys()
    faults = [
        Fault(f"There is no key {quoted(key)}. Write `{meant}`, or give it a name that is less alike.")
        for key in unknown
        if (meant := _near_miss(key, missing, names))
    ]
    if faults:
        raise InvalidDataError(faults)
    return {key: record.pop(key) for key in unknown}


def _near_miss(key: str, missing: frozenset[str], names: Mapping[str, str]) -> str | None:
    key = key.strip().lower()
    if names.get(key) in missing:
        return names[key]
    near = (name for name in missing if DamerauLevenshtein.distance(key, name, score_cutoff=1) <= 1)
    return min(near, default=None)


def _check_phrase(span: dict[str, Any], text: Any) -> None:
    """A span may repeat its phrase as `text`, which shows up offsets that were counted in other units."""
    phrase, start, end = span.get("text"), span.get("start"), span.get("end")
    if isinstance(text, str) and isinstance(phrase, str) and isinstance(start, int) and isinstance(end, int):
        if text[start:end] != phrase:
            raise InvalidDataError(
                f"The span at {start}-{end} covers {quoted(text[start:end])}, but its `text` is "
                f"{quoted(phrase)}. Offsets count characters, and `end` is exclusive."
            )
        del span["text"]
