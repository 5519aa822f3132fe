"""Unlabelled utterances, each with what had just been asked for where that is known."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, TypeAdapter

from reibun.errors import InvalidDataError
from reibun.fields import Name, Text, storable
from reibun.formats import jsonl
from reibun.formats.collector import Collector, TooManyFaultsError
from reibun.formats.example_table import TEXT_HEADINGS, names_in
from reibun.formats.grid import Columns, csv_table
from reibun.formats.source import DEFAULT_ENCODING, Source
from reibun.tokens import words_of

CORPUS_FORMATS = ("text", "csv", "tsv", "jsonl")

_COLUMNS = Columns({"text": TEXT_HEADINGS, "expected": ()}, required=("text",))
_SUFFIXES = {".txt": "text", ".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"}


class Utterance(NamedTuple):
    text: Annotated[Text, AfterValidator(storable)]
    expected: tuple[Name, ...] = ()


_UTTERANCE = TypeAdapter(Utterance)


def read_corpus(
    data: bytes, *, name: str = "", format: str | None = None, encoding: str = DEFAULT_ENCODING
) -> list[Utterance]:
    """The utterances of a text, CSV or JSONL file, in order, repeats included. Blank ones are skipped."""
    source = Source(data, name, encoding)
    format = format or corpus_format(source)
    if format not in CORPUS_FORMATS:
        raise InvalidDataError(f"{format!r} is no corpus format. Use one of: {', '.join(CORPUS_FORMATS)}.")
    found, utterances = Collector(), []
    with suppress(TooManyFaultsError), found.at():
        for line, text, expected in _entries(source, format, found):
            with found.at(line):
                utterance = _UTTERANCE.validate_python({"text": text, "expected": expected})
                if any(map(str.isalnum, utterance.text)) or words_of(utterance.text):
                    utterances.append(utterance)
    if found.faults or not utterances:
        raise InvalidDataError(found.faults or "The file holds no utterances. Write one to a line.")
    return utterances


def corpus_format(source: Source) -> str:
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if source.text.lstrip().startswith('{"'):
        return "jsonl"
    _, first = next(source.filled_lines(), (0, ""))
    return "csv" if _COLUMNS.find(re.split(r"[,;\t]", first.replace('"', ""))) else "text"


def _entries(source: Source, format: str, found: Collector) -> Iterator[tuple[int, object, object]]:
    if format == "text":
        yield from ((line, text.strip(), ()) for line, text in source.filled_lines())
    elif format == "jsonl":
        for line, record in jsonl.records(source, found):
            yield line, record.get("text"), record.get("expected") or ()
    elif table := csv_table(source, [_COLUMNS]):
        for row in table.rows(found):
            yield row.line, row["text"].strip(), names_in(cell) if (cell := row["expected"].strip()) else ()
    else:
        raise InvalidDataError(
            "The table has no column `text`. Add a header, or read it as the format `text`."
        )
