"""Amazon's MASSIVE: JSONL with spans written `[label : text]`."""

import re
from itertools import repeat

from reibun.errors import InvalidDataError
from reibun.formats import jsonl
from reibun.formats.collector import Collector
from reibun.formats.foreign import Chunk, Fields, Foreign, from_chunks
from reibun.formats.notes import quoted
from reibun.formats.source import Source

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")


class _Row(Foreign):
    utt: str | None = None
    annot_utt: str
    intent: str | None = None


def read(source: Source, found: Collector) -> None:
    is_list = source.text.lstrip().startswith("[")
    for line, record in zip(repeat(None), source.json) if is_list else jsonl.records(source, found):
        with found.at(line):
            row = _Row.model_validate(record)
            intents = {"intents": [row.intent]} if row.intent else {}
            found.add_example({**parse(row.annot_utt, row.utt), **intents, "metadata": row.model_extra}, line)
            if isinstance(record.get("intent"), int):
                found.notes.add("An intent is a number, which becomes its name.", line)
    partitions = sorted({str(example.metadata.get("partition")) for example in found.examples})
    if len(partitions) > 1:
        found.notes.add(f"The partitions {', '.join(partitions)} are all read. `metadata` tells them apart.")
    locales = {str(each.metadata["locale"]) for each in found.examples if "locale" in each.metadata}
    if len(locales) == 1:
        found.language = locales.pop()


def parse(annotated: str, plain: str | None = None) -> Fields:
    """The text and its spans. The plain text wins where the two differ in their spaces."""
    pieces = enumerate(_BRACKETS.split(annotated))
    fields = from_chunks(_chunk_of(piece) if at % 2 else (piece, None) for at, piece in pieces)
    if plain is None or plain == fields["text"]:
        return fields
    if "".join(plain.split()) != "".join(fields["text"].split()):
        raise InvalidDataError(f"Without its marks, `annot_utt` is not {quoted(plain)}. Make the two agree.")
    moved = dict(zip(_letter_offsets(fields["text"]), _letter_offsets(plain), strict=True))
    spans = [
        span | {"start": moved[span["start"]], "end": moved[span["end"] - 1] + 1} for span in fields["spans"]
    ]
    return {"text": plain, "spans": spans}


def _chunk_of(bracketed: str) -> Chunk:
    label, _, phrase = bracketed.partition(" : ")
    return (phrase, {"label": label}) if label.strip() and phrase.strip() else (f"[{bracketed}]", None)


def _letter_offsets(text: str) -> list[int]:
    return [at for at, character in enumerate(text) if not character.isspace()]
