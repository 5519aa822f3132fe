"""LUIS's patterns, such as `(fly|go) to {City:To} [please]`, as a few sentences that show every choice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reibun.limits import MAX_PHRASE_LENGTH

_TOKEN = re.compile(r"\\.|\{[^{}]*\}|.", re.S)
_CLOSERS = {"(": ")", "[": "]"}
_MAX_DEPTH = 8
_MAX_SENTENCES = 30


class Slot(NamedTuple):
    entity: str
    role: str | None


@dataclass
class _Choice:
    options: "list[list[str | Slot | _Choice]]"
    closer: str = ""


def sentences_of(pattern: str) -> list[list[str | Slot]]:
    """Each as characters and slots. There are none if the pattern is malformed or too large."""
    root = _parsed(pattern) if len(pattern) <= MAX_PHRASE_LENGTH else None
    if root is None or _turns(root) > _MAX_SENTENCES:
        return []
    return [_tidied(_sentence(root, turn)) for turn in range(_turns(root))]


def _parsed(pattern: str) -> _Choice | None:
    opened = [_Choice([[]])]
    for token in _TOKEN.findall(pattern):
        inner = opened[-1]
        if token in _CLOSERS and len(opened) <= _MAX_DEPTH:
            opened.append(choice := _Choice([[]], _CLOSERS[token]))
            inner.options[-1].append(choice)
        elif token == inner.closer:
            opened.pop().options.extend([[]] if token == "]" else [])
        elif token == "|":
            inner.options.append([])
        elif token in set("()[]{}"):
            return None
        elif token.startswith("{"):
            entity, *role = re.split(r"(?<!:):(?!:)", token[1:-1], maxsplit=1)
            inner.options[-1].append(Slot(entity.strip(), "".join(role).strip() or None))
        else:
            inner.options[-1].append(token[-1])
    return opened[0] if len(opened) == 1 else None


def _turns(choice: _Choice) -> int:
    """Choices side by side advance together, so the number of sentences is a sum and never a product."""
    return sum(map(_turns_of_option, choice.options))


def _turns_of_option(option: list[str | Slot | _Choice]) -> int:
    return max((_turns(part) for part in option if isinstance(part, _Choice)), default=1)


def _sentence(choice: _Choice, turn: int) -> Iterator[str | Slot]:
    turn %= _turns(choice)
    for option in choice.options:
        if turn < _turns_of_option(option):
            for part in option:
                yield from _sentence(part, turn) if isinstance(part, _Choice) else [part]
            return
        turn -= _turns_of_option(option)


def _tidied(parts: Iterator[str | Slot]) -> list[str | Slot]:
    """Without the spaces that a part which was left out leaves behind."""
    kept: list[str | Slot] = []
    for part in parts:
        if part != " " or (kept and kept[-1] != " "):
            kept.append(part)
    return kept[:-1] if kept[-1:] == [" "] else kept
