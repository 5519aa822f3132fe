"""YAML in which every scalar is text, so that `yes`, `007` and `12:30` stay as they were typed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from reibun.errors import Fault, InvalidDataError
from reibun.formats.notes import quoted
from reibun.formats.source import parse_json

MAX_DEPTH = 50

_MAX_GROWTH = 20
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Scalar(str):
    """A text that knows where and how it was written."""

    line: int
    style: str | None


def load(text: str) -> list[Any]:
    """The documents of a file, as lists, dictionaries and `Scalar`s."""
    builder = _Builder(yaml.parse(text, _LOADER), _MAX_GROWTH * len(text))
    try:
        return [builder.node(event, 0) for event in builder.events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        advice = "Indent with spaces, and put `|` after `examples:`."
        if "\xa0" in text:
            advice += " The file holds no-break spaces, which YAML takes for letters."
        fault = Fault(f"This is not valid YAML: {cause}. {advice}", mark.line + 1 if mark else None)
        raise InvalidDataError([fault]) from None


def as_json(node: Any) -> Any:
    """A node in which unquoted numbers, true, false and null are what they are in JSON."""
    if isinstance(node, dict):
        return {str(key): as_json(value) for key, value in node.items()}
    if isinstance(node, list):
        return [as_json(item) for item in node]
    if not node.style:
        with suppress(InvalidDataError):
            return parse_json(node)
    return str(node)


class _Builder:
    """Builds from the parser's events, which lets it bound the depth and what aliases repeat."""

    def __init__(self, events: Iterator[Any], size_limit: int) -> None:
        self.events = events
        self._size, self._size_limit = 0, size_limit
        self._anchors: dict[str, tuple[Any, int]] = {}

    def node(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise _fault(f"The YAML is nested more than {MAX_DEPTH} deep. Flatten it.", event)
        if isinstance(event, yaml.AliasEvent):
            return self._repeat(event)
        size_before = self._size
        self._size += 1
        node: Any
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(event.value)
            node.line, node.style = _line_of(event), event.style
            self._size += len(node)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = [self.node(item, depth + 1) for item in self._children()]
        else:
            node = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before
        return node

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[Scalar, Any]:
        mapping = {}
        for event in self._children():
            key = self.node(event, depth + 1)
            if not isinstance(key, Scalar):
                raise _fault("A key is not a text. Put it in quotes.", event)
            if key in mapping:
                raise _fault(
                    f"The key {quoted(key)} is given twice. Join the two, or start a new item.", event
                )
            mapping[key] = self.node(next(self.events), depth + 1)
        return mapping

    def _repeat(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _fault(
                f"The alias *{event.anchor} has no anchor. If it is a text, put it in quotes.", event
            )
        node, size = self._anchors[event.anchor]
        self._size += size
        if self._size > self._size_limit:
            raise _fault(f"Aliases make the file over {_MAX_GROWTH} times as long. Use fewer.", event)
        return node


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _fault(message: str, event: Any) -> InvalidDataError:
    return InvalidDataError([Fault(message, _line_of(event))])
