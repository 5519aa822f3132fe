"""Hashed facts about a span or a reading, such as "this label after that word"."""

from typing import Any

from reibun.fragment.known_phrases import NEW
from reibun.fragment.memory import (
    CASE_BITS,
    END,
    GLUED,
    START,
    Memory,
)
from reibun.fragment.table import mix
from reibun.fragment.utterance import Utterance, word_at
from reibun.fragment.words import Records
from reibun.jit import Ints, inline

DETAILS = 48
"""The most details of a span or a reading."""
# Odd multipliers. A fact is a hash or a small number, so one round of them spreads it well enough.
_OWNER, _KIND, _SCATTER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, -0x61C8864680B583EB


@inline
def _put(details: Ints, size: int, owner: int, kind: int, fact: int) -> int:
    if size < len(details):
        details[size] = (fact + owner * _OWNER + kind * _KIND) * _SCATTER >> 33 | 1 << 30
    return size + 1


@inline
def _symbol(utterance: Utterance, at: int) -> int:
    return START if at < 0 else END if at >= len(utterance.tokens) else int(word_at(utterance, at)["family"])


@inline
def _form(utterance: Utterance, at: int) -> int:
    if not 0 <= at < len(utterance.tokens):
        return -1
    word = word_at(utterance, at)
    return int(word["shape"] << 8 | word["band"] << 4 | utterance.tokens[at]["flags"] & (CASE_BITS | GLUED))


@inline
def detail_mark(memory: Memory, utterance: Utterance, mark: Any, group: int, details: Ints) -> None:
    first, last, label, source = mark["first"], mark["last"] - 1, mark["label"], mark["source"]
    left, right = _symbol(utterance, first - 1), _symbol(utterance, last + 1)
    opening, closing = _symbol(utterance, first), _symbol(utterance, last)
    any_label, of_type = -1, -2 - memory.labels[label]["type"]
    facts = (
        (label, source),
        (label, group),
        (label, utterance.question),
        (label, mix(min(last - first, 5), source == NEW)),
        (label, left),
        (label, right),
        (label, mix(_symbol(utterance, first - 2), left)),
        (label, mix(_symbol(utterance, last + 2), right)),
        (label, mix(left, right)),
        (label, mix(left, opening)),
        (label, mix(closing, right)),
        (label, _symbol(utterance, first - 2)),
        (label, _symbol(utterance, last + 2)),
        (of_type, opening),
        (of_type, closing),
        (of_type, mix(utterance.tokens[first]["symbol"], utterance.tokens[last]["symbol"])),
        (of_type, _form(utterance, first)),
        (of_type, _form(utterance, last)),
        (of_type, word_at(utterance, last)["suffix"]),
        (any_label, left),
        (any_label, right),
        (any_label, opening),
        (any_label, closing),
        (any_label, mix(left, opening)),
        (any_label, mix(closing, right)),
        (any_label, mix(_form(utterance, first - 1), _form(utterance, first))),
        (any_label, mix(_form(utterance, last), _form(utterance, last + 1))),
    )
    size = 0
    for owner, fact in facts:
        size = _put(details, size, owner, size, fact)
    for at in range(first, min(last + 1, first + 5)):
        size = _put(details, size, of_type, -1, _symbol(utterance, at))
        size = _put(details, size, any_label, -1, _symbol(utterance, at))
    for distance in range(3, 8):
        if first - distance >= 0:
            size = _put(details, size, label, -2, _symbol(utterance, first - distance))
        if last + distance < len(utterance.tokens):
            size = _put(details, size, label, -3, _symbol(utterance, last + distance))


@inline
def detail_chain(marks: Records, chain: Ints, details: Ints) -> None:
    """The order of the labels, and which of them occur together."""
    size, previous = 0, -1
    for mark in chain:
        size, previous = _put(details, size, previous, -4, marks[mark]["label"]), marks[mark]["label"]
    size = _put(details, size, previous, -4, -1)
    for at in range(len(chain)):
        for earlier in chain[max(at - 4, 0) : at]:
            one, other = marks[earlier]["label"], marks[chain[at]]["label"]
            size = _put(details, size, min(one, other), -5, max(one, other))
