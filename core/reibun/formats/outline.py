"""A thesaurus as an indented outline.

    time
      weekday: monday, tuesday
      month
        january
        february

A line is a category if it has a colon, has lines under it, or stands at the margin. Others are words.
"""

import re

from reibun.errors import InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.grid import items_in
from reibun.formats.source import Source
from reibun.limits import MAX_THESAURUS_DEPTH
from reibun.thesaurus import Row

_BULLET = re.compile(r"[-*•]\s+|・")
_COLON = re.compile(r":(?:\s|$)|：")


def read(source: Source, found: Collector) -> None:
    lines = [(number, indent_of(line), line.strip()) for number, line in source.filled_lines()]
    lines = [line for line in lines if not line[2].startswith("# ")]
    next_indents = [*(indent for _, indent, _ in lines[1:]), ""]
    above: list[tuple[str, str]] = []
    rows: list[Row] = []
    for (number, indent, text), next_indent in zip(lines, next_indents, strict=False):
        with found.at(number):
            _close_categories(above, indent)
            name, *words = _COLON.split(
                text[bullet.end() :] if (bullet := _BULLET.match(text)) else text, maxsplit=1
            )
            path = tuple(category for _, category in above)
            if words or not above or len(next_indent) > len(indent):
                above.append((indent, name))
                rows += [((*path, name), word) for word in (None, *items_in("".join(words)))]
            else:
                rows += [(path, word) for word in items_in(name)]
    found.add_thesaurus(rows)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())].replace("\xa0", " ")


def _close_categories(above: list[tuple[str, str]], indent: str) -> None:
    if above and not (indent.startswith(above[-1][0]) or above[-1][0].startswith(indent)):
        raise InvalidDataError("Tabs and spaces are mixed, so the line's layer is unclear. Indent with one.")
    while above and len(above[-1][0]) >= len(indent):
        above.pop()
    if len(above) > MAX_THESAURUS_DEPTH:
        raise InvalidDataError(f"A thesaurus may have {MAX_THESAURUS_DEPTH} layers. Flatten this branch.")
