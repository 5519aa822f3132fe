"""A tag for each token: in columns, or in the parallel files seq.in, seq.out and label."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise

import regex

from reibun.dataset import Dataset
from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example
from reibun.formats.collector import Collector
from reibun.formats.foreign import Fields
from reibun.formats.losses import note_lost_fields, without_overlaps
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source
from reibun.tokens import tokenize

_TAG = re.compile(r"O|[BIESLU]-.+")
_COMMENT = re.compile(r"#\s*(?P<key>[\w.-]+)\s*[=:] ?(?P<value>.*)")
_JOINS_UP = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]"
)

_Lines = list[tuple[int, str]]


def read(source: Source, found: Collector) -> None:
    if source.is_bundle:
        _read_parallel_files(source.members, found)
        return
    for is_filled, lines in groupby(source.lines(), key=lambda line: bool(line[1].strip())):
        if is_filled:
            with found.at():
                _add_sentence(list(lines), found)


def is_tagged(line: str) -> bool:
    """Whether a line is a token, perhaps some more columns, and a tag."""
    columns = _columns(line)
    return len(columns) > 1 and _TAG.fullmatch(columns[-1]) is not None


def from_tags(tokens: list[str], tags: list[str], text: str | None = None) -> Fields:
    """The text and its spans, in any of the schemes IOB1, IOB2, BIOES and BILOU."""
    text = _joined(tokens) if text is None else text
    spans: list[Fields] = []
    open_label, end = None, 0
    for token, tag in zip(tokens, tags, strict=True):
        start = text.find(token, end)
        if start < 0:
            raise InvalidDataError(f"The token {quoted(token)} is not in the text {quoted(text)}.")
        if not _TAG.fullmatch(tag):
            raise InvalidDataError(f"{quoted(tag)} is no tag. Write O, B-label or I-label.")
        end, position, label = start + len(token), tag[0], tag[2:]
        if position in "IEL" and label == open_label:
            spans[-1]["end"] = end
        elif position != "O":
            spans.append({"start": start, "end": end, "label": label})
        open_label = label if position in "BI" else None
    return {"text": text, "spans": spans}


def _add_sentence(lines: _Lines, found: Collector) -> None:
    comments, rows = {}, []
    for number, line in lines:
        comment = _COMMENT.fullmatch(line)
        if comment and (line.startswith("# ") or not is_tagged(line)):
            comments[comment["key"]] = comment["value"]
        elif line.startswith("-DOCSTART-"):
            continue
        elif is_tagged(line):
            rows.append(_columns(line))
        elif line.startswith("#"):
            found.notes.leave_out("a comment", number)
        else:
            advice = "Write a token, and then a tag: O, B-label or I-label."
            raise InvalidDataError([Fault(f"{quoted(line)} doesn't end in a tag. {advice}", number)])
    if rows:
        with found.at(lines[0][0]):
            found.add_example(_sentence_of(rows, comments, found.notes), lines[0][0])


def _sentence_of(rows: list[list[str]], comments: dict[str, str], notes: Notes) -> Fields:
    is_numbered = all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1))
    tokens, tags = [row[is_numbered] for row in rows], [row[-1] for row in rows]
    fields = None
    if "text" in comments:
        with suppress(InvalidDataError):
            fields = from_tags(tokens, tags, comments["text"])
            del comments["text"]
    if "text" in comments:
        notes.add("A `# text` comment differs from its tokens, which are used instead.")
    fields = fields or from_tags(tokens, tags)
    if "intent" in comments:
        fields["intents"] = _names_in(comments.pop("intent"))
    return fields | {"expected": _names_in(comments.pop("expected", "")), "metadata": comments}


def _read_parallel_files(members: list[Source], found: Collector) -> None:
    files = {member.path: member for member in members}
    folders = [path.parent for path in files if path.name == "seq.in"]
    if len(folders) > 1:
        found.notes.add(
            f"The folders {', '.join(map(str, folders))} are all read. Give one to read it alone."
        )
    for folder in folders:
        with found.at(str(folder / "seq.in")):
            present = [
                files[folder / name] for name in ("seq.in", "seq.out", "label") if folder / name in files
            ]
            for number, row in enumerate(_side_by_side(present), 1):
                if row["seq.in"].strip():
                    with found.at(number):
                        found.add_example(_parallel_example(row), number)


def _side_by_side(files: list[Source]) -> Iterator[dict[str, str]]:
    columns = {file.path.name: [line for _, line in file.lines()] for file in files}
    counts = {file.path.name: max((number for number, _ in file.filled_lines()), default=0) for file in files}
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"{name} has {count:,}" for name, count in counts.items())
        raise InvalidDataError(f"The files need the same number of lines, but {listed}.")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=False))


def _parallel_example(row: dict[str, str]) -> Fields:
    tokens, tags = row["seq.in"].split(), row.get("seq.out", "").split()
    if "seq.out" in row and len(tokens) != len(tags):
        raise InvalidDataError(f"There are {len(tokens)} tokens, but seq.out has {len(tags)} tags for them.")
    fields = from_tags(tokens, tags) if tags else {"text": _joined(tokens)}
    return fields | ({"intents": _names_in(row["label"])} if "label" in row else {})


def _columns(line: str) -> list[str]:
    return (
        [column.strip() for column in line.split("\t") if column.strip()]
        if "\t" in line.strip()
        else line.split()
    )


def _names_in(joined: str) -> list[str]:
    names = [name.strip() for name in joined.split("#")]
    return names if all(names) else [joined] if joined.strip() else []


def _joined(tokens: list[str]) -> str:
    """With spaces between the tokens, except in scripts that are written without them."""
    by_character = all(len(token) == 1 for token in tokens) and any(map(_JOINS_UP.match, tokens))
    pieces = tokens[:1]
    for before, token in pairwise(tokens):
        joins_up = by_character or _JOINS_UP.match(before[-1]) or _JOINS_UP.match(token)
        pieces.append(token if joins_up else f" {token}")
    return "".join(pieces)


def write(dataset: Dataset, notes: Notes) -> bytes:
    return "".join(f"{line}\n" for example in dataset.examples for line in _lines_of(example, notes)).encode()


def _lines_of(example: Example, notes: Notes) -> Iterator[str]:
    lost = ("annotated", "segments", "metadata", "entity", "value", "features", "group")
    note_lost_fields(example, lost, notes)
    spans = without_overlaps(example.spans or (), notes, allow_twins=False)
    text = _on_one_line(example.text, notes)
    tokens = tokenize(text, [edge for span in spans for edge in (span.start, span.end)])
    tags = ["O"] * len(tokens.words)
    for span in spans:
        first, last = tokens.between(span.start, span.end)
        label = _on_one_line(span.label, notes)
        tags[first:last] = [f"{'I' if at > first else 'B'}-{label}" for at in range(first, last)]
    yield f"# text = {text}"
    for key, names in ("intent", example.intents), ("expected", example.expected or None):
        if names is not None:
            if _names_in("#".join(names)) != list(names):
                notes.add("A name holds #, and will read back as several.")
            yield f"# {key} = {_on_one_line('#'.join(names), notes)}"
    yield from (f"{tokens.quote(at, at + 1)}\t{tag}" for at, tag in enumerate(tags))
    yield ""


def _on_one_line(text: str, notes: Notes) -> str:
    flat = re.sub(r"[\t\r\n]", " ", text)
    if flat != text:
        notes.add("A line break or a tab is written as a space.")
    return flat
