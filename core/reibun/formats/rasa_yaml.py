"""Rasa 2 and 3 training data: a YAML file, or a whole bot in a folder or a zip."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from reibun.dataset import Dataset
from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example
from reibun.formats import markup, rasa, rasa_json, yaml_tree
from reibun.formats.collector import Collector
from reibun.formats.losses import without_overlaps
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source
from reibun.formats.yaml_tree import Scalar

SUFFIXES = (".yml", ".yaml")

_BLOCKS = ("intent", "synonym", "lookup", "regex")
_MAX_SHARED_METADATA = 2_000


def read(source: Source, found: Collector) -> None:
    data = rasa.RasaData()
    if source.is_bundle:
        _add_bot(source.members, data, found)
    else:
        _add_file(source, data, found)
    data.hand_over(found)


def _add_bot(members: list[Source], data: rasa.RasaData, found: Collector) -> None:
    for member in members:
        data.file = member.name
        with found.at(member.name):
            if member.path.parts[0] == "tests":
                found.notes.leave_out("a file under tests/, which Rasa doesn't train on either")
            elif member.suffix in SUFFIXES and (b"nlu" in member.data or member.path.stem == "config"):
                _add_file(member, data, found)
            elif member.suffix == ".json" and b'"rasa_nlu_data"' in member.data:
                rasa_json.add_file(member, data, found)
            elif member.suffix in (*SUFFIXES, ".json", ".md", ".txt"):
                found.notes.leave_out(f"the file {quoted(member.name)}")


def _add_file(source: Source, data: rasa.RasaData, found: Collector) -> None:
    for document in yaml_tree.load(source.text):
        for key, content in document.items() if isinstance(document, dict) else ():
            # In endpoints.yml, `nlu` is a server's address.
            if key == "nlu" and not (isinstance(content, dict) and "url" in content):
                for block in _as_list(content, key.line):
                    with found.at():
                        _add_block(block, key.line, data, found)
            elif key == "language" and isinstance(content, str):
                found.language = str(content)
            elif key != "version":
                found.notes.leave_out(f"the section {quoted(key)}")


def _add_block(block: Any, line: int, data: rasa.RasaData, found: Collector) -> None:
    kinds = [key for key in block if key in _BLOCKS] if isinstance(block, dict) else []
    if isinstance(block, dict) and block:
        line = next(iter(block)).line
    if len(kinds) != 1 or not isinstance(name := block[kinds[0]], str) or not name.strip():
        raise _fault(
            "An item of `nlu` needs one name, as in `- intent: greet`, `synonym`, `lookup` or `regex`.", line
        )
    if "examples" not in block:
        raise _fault(f"{quoted(name)} has no `examples`. Add them, indented like `{kinds[0]}`.", line)
    for key in block.keys() - {kinds[0], "examples", "metadata"}:
        found.notes.leave_out(f"the key {quoted(key)}", key.line)
    entries = list(_entries(block["examples"], line, found.notes))
    if kinds[0] != "intent":
        lists = {"synonym": data.synonyms, "lookup": data.lookups, "regex": data.patterns}[kinds[0]]
        lists.setdefault(name.strip(), []).extend(text for text, _, _ in entries)
        return
    shared = _metadata_of(block)
    if len(str(shared)) > _MAX_SHARED_METADATA:
        found.notes.leave_out(
            f"the metadata of {quoted(name)}, which is too long to copy to each example", line
        )
        shared = {}
    for text, number, metadata in entries:
        with found.at(number):
            fields = markup.parse(text, found.notes, number) | {"metadata": shared | metadata}
            data.add_example(fields, name.strip(), number)


def _entries(examples: Any, line: int, notes: Notes) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """The text, the line and the metadata of each of a block's examples."""
    if isinstance(examples, Scalar):
        if examples.style == ">":
            raise _fault("`>` joins all the examples into one. Write `examples: |`.", examples.line)
        for at, text in enumerate(map(str.strip, examples.splitlines()), 1):
            number = examples.line + at if examples.style == "|" else examples.line
            if text.startswith("-") and text != "-":
                yield text[1:].strip(), number, {}
            elif text:
                notes.leave_out("a line that is not a dash and an example", number)
        return
    for item in _as_list(examples, line):
        given = item.get("text") if isinstance(item, dict) else item
        if not isinstance(given, Scalar):
            raise _fault("An example is not a text. Put `|` after `examples:`.", line)
        yield (
            given.strip(),
            given.line + (given.style == "|"),
            _metadata_of(item) if isinstance(item, dict) else {},
        )


def _metadata_of(item: dict[str, Any]) -> dict[str, Any]:
    return rasa.as_metadata(yaml_tree.as_json(item.get("metadata", {})))


def _as_list(content: Any, line: int) -> list[Any]:
    if content != "" and not isinstance(content, list):
        raise _fault("A list is needed here. Start each item with a dash.", line)
    return list(content)


def _fault(message: str, line: int) -> InvalidDataError:
    return InvalidDataError([Fault(message, line)])


class _Block(str):
    """A text to be written with `|`."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # YAML 1.1 and 1.2 disagree on what a number is, so all but plain words are quoted.
        is_word = re.fullmatch(r"[^\W\d][\w./+ -]*", text)
        style = "|" if isinstance(text, _Block) else None if is_word else '"'
        if re.search("[\x85\u2028\u2029]", text):
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(_Block, _Dumper.represent_text)


def write(dataset: Dataset, notes: Notes) -> bytes:
    by_intent: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for example in dataset.examples:
        if (marked := _marked(example, notes)) is not None:
            intent = rasa.intent_name(example, notes)
            if intent is None:
                notes.add(f"Rasa's YAML needs an intent, so an example with none has {rasa.ANSWER_INTENT!r}.")
            by_intent.setdefault(intent or rasa.ANSWER_INTENT, []).append((marked, example.metadata))
    blocks = [{"intent": intent, "examples": _examples(items)} for intent, items in by_intent.items()]
    for kind, name, entries in rasa.list_blocks(dataset, notes):
        if not all(map(_is_one_line, entries)):
            notes.leave_out(f"entries of {quoted(name)} that hold a line break")
        blocks.append({kind: name, "examples": _dashed(list(filter(_is_one_line, entries)))})
    document = {"version": "3.1", "nlu": blocks}
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 20).encode()


def _marked(example: Example, notes: Notes) -> str | None:
    rasa.note_losses(example, notes)
    spans = without_overlaps(example.spans or (), notes, allow_twins=True)
    marked = markup.write(example.text, spans, lambda span: rasa.described(span, notes))
    # Rasa ends a mark's JSON at the first closing bracket, even inside a string.
    names = "".join(str(value) for span in spans for value in rasa.described(span, Notes()).values())
    if marked is None or re.search(r"[\]}]", names):
        notes.leave_out(f"{quoted(example.text)}, which marks can't hold; rasa-json can")
        return None
    return marked.strip()


def _examples(items: list[tuple[str, dict[str, Any]]]) -> Any:
    if all(_is_one_line(text) and not metadata for text, metadata in items):
        return _dashed([text for text, _ in items])
    return [{"text": _Block(text + "\n")} | ({"metadata": data} if data else {}) for text, data in items]


def _dashed(entries: list[str]) -> _Block:
    return _Block("".join(f"- {entry}\n" for entry in entries))


def _is_one_line(text: str) -> bool:
    return len(text.splitlines()) == 1
