"""What the readers of other tools' files share."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from reibun.entities import Kind
from reibun.formats.collector import Collector
from reibun.formats.notes import quoted

Fields = dict[str, Any]
"""An example or a span that has not been checked yet."""

Chunk = tuple[str, Fields | None]
"""A piece of a text and, if it is a span, the span's fields besides its offsets."""


class Foreign(BaseModel):
    """A part of another tool's JSON, which has many more keys than are read."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    def has(self, key: str) -> bool:
        """Whether a key that is not a field has any content."""
        return bool((self.model_extra or {}).get(key))


def role_of(entity: str, role: str | None) -> Fields:
    """A role is a label, and its entity the label's type."""
    return {"label": role, "entity": entity} if role and role != entity else {"label": entity}


def from_chunks(chunks: Iterable[Chunk]) -> Fields:
    """The text that chunks make when they are joined, and its spans, without white space at their edges."""
    texts, spans, length = [], [], 0
    for text, span in chunks:
        if span is not None:
            start = length + len(text) - len(text.lstrip())
            spans.append({"start": start, "end": start + len(text.strip()), **span})
        texts.append(text)
        length += len(text)
    return {"text": "".join(texts), "spans": spans}


def from_utf16(text: str, offset: int) -> int:
    """An offset in code points, from one in UTF-16 units. One that is out of range stays out of range."""
    if offset <= 0:
        return offset
    units = text.encode("utf-16-le")
    return len(units[: 2 * offset].decode("utf-16-le", "replace")) + max(0, offset - len(units) // 2)


def add_built_in(name: str, kinds: Mapping[str, Kind], found: Collector) -> None:
    """Give one of another tool's built-in types the kind that reads the same values, if there is one."""
    if name in kinds:
        found.describe_entity(name, kind=kinds[name])
    else:
        found.notes.leave_out(f"what the built-in type {quoted(name)} knows; it is learned from the examples")


def choose_language(available: list[str], found: Collector) -> str:
    """The wanted one of a file's languages, or else the first. The others are reported."""
    wanted = (found.wanted_language or "").lower().replace("_", "-")
    chosen = max(
        available,
        key=lambda tag: (tag.lower() == wanted, tag.lower().split("-")[0] == wanted.split("-")[0]),
    )
    if others := sorted(set(available) - {chosen}):
        found.notes.leave_out(f"the languages {', '.join(others)}; the option `language` picks one")
    found.language = chosen
    return chosen
