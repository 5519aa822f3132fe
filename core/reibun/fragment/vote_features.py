"""What the intent vote sees of a passage: its words, runs of words and of letters, and its mean vector."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.memory import FLAGS, MUTED, NEGATED, REVERSED, ROW, START
from reibun.fragment.table import add, expect, get, is_first_sight, mix, new_set
from reibun.fragment.words import DIGITS, LETTER, PUNCTUATION, SPELLED_LETTERS, Records, WordArrays
from reibun.jit import Floats, Ints, Longs, inline, kernel, leaf

_WORDS, _LETTERS, _UNSCALED = range(3)
_BLOCK_LENGTHS, _VECTOR_LENGTH = (0.7, 0.7, 0.4), 0.85
_LONGEST_RUN = 4
_QUESTION, _NEGATED_WORD, _NEGATION, _EDGE, _HEAD = range(2, 7)
_HEADS, _HEAD_STRENGTH, _LEAST_TELLING = 2, 0.45, 0.5
"""The first telling words count again. They part "airlines with flights" from "flights of airlines"."""
_UNDER_NEGATION, _WHEN_REVERSED = 0.35, -0.35
_FIRST_PICTURE = 0x2100
_KEYS_PER_TOKEN = 3 * (SPELLED_LETTERS + 2) + 7 + _HEADS

_FEATURE = np.dtype([("key", np.int64), ("block", np.int32), ("strength", np.float32)])


class Dictionary(NamedTuple):
    indexes: Longs
    """A table from a feature's key to its index. Index 0 stands for all unknown features."""
    rarities: Floats


class Passages(NamedTuple):
    tokens: Ints
    bounds: Ints
    questions: Longs


class Encoded(NamedTuple):
    """Passages as vectors: a run of sparse features and a row of dense ones for each."""

    indexes: Ints
    values: Floats
    bounds: Ints
    dense: Floats


@kernel
def features_of(facts: Records, passage: Ints, question: int) -> Records:
    """The distinct features of a passage."""
    found = np.empty(_KEYS_PER_TOKEN * len(passage) + 1, _FEATURE)
    size = 0 if question == START else _note(found, 0, mix(_QUESTION, question), _UNSCALED, 1.0)
    before, previous, heads = _EDGE, _EDGE, 0
    for at in range(len(passage)):
        word, strength = facts[passage[at, ROW]], _strength(passage[at, FLAGS])
        if len(passage) > 1 and _is_mere_punctuation(facts, passage, at):
            continue
        is_negated = passage[at, FLAGS] & NEGATED
        if is_negated:
            size = _note(found, size, mix(_NEGATED_WORD, word["symbol"]), _WORDS, 1.0)
            size = _note(found, size, _NEGATION, _UNSCALED, 2.0)
        in_run = _UNDER_NEGATION if is_negated else 1.0
        size = _note(found, size, word["symbol"], _WORDS, strength)
        size = _note(found, size, mix(previous, word["family"]), _WORDS, in_run)
        if word["family"] != word["symbol"]:
            size = _note(found, size, word["family"], _WORDS, strength)
        if word["unspaced"]:
            size = _note(found, size, mix(mix(before, previous), word["family"]), _LETTERS, in_run)
        size = _note_letters(found, size, word, strength)
        if word["telling"] > _LEAST_TELLING:
            for among in range(heads, _HEADS):
                size = _note(
                    found, size, mix(_HEAD + among, word["family"]), _UNSCALED, _HEAD_STRENGTH * strength
                )
            heads += 1
        before, previous = previous, word["family"]
    return found[: _drop_repeats(found[:size], new_set(2 * size))]


@inline
def _strength(flags: int) -> float:
    return _WHEN_REVERSED if flags & REVERSED else _UNDER_NEGATION if flags & (NEGATED | MUTED) else 1.0


@inline
def _is_mere_punctuation(facts: Records, passage: Ints, at: int) -> bool:
    """Unlike an emoji, or a mark between two numbers."""
    word = facts[passage[at, ROW]]
    if word["shape"] != PUNCTUATION or word["length"] > 1 or word["letters"][0] >= _FIRST_PICTURE:
        return False
    is_inside = 0 < at < len(passage) - 1
    return not (
        is_inside and _is_numeral(facts[passage[at - 1, ROW]]) and _is_numeral(facts[passage[at + 1, ROW]])
    )


@inline
def _is_numeral(word: Any) -> bool:
    return bool(DIGITS <= word["shape"] < LETTER)


@inline
def _note(found: Records, size: int, key: int, block: int, strength: float) -> int:
    found[size]["key"], found[size]["block"], found[size]["strength"] = key, block, strength
    return size + 1


@inline
def _note_letters(found: Records, size: int, word: Any, strength: float) -> int:
    """Runs of two to four letters, with a zero for each edge of the word."""
    length = word["length"]
    if length == 1:
        return _note(found, size, mix(_LETTERS, word["symbol"]), _LETTERS, strength)
    for first in range(-1, length):
        key = _LETTERS
        for at in range(first, min(first + _LONGEST_RUN, length + 1)):
            key = mix(key, int(np.int64(word["letters"][at])) if 0 <= at < length else 0)
            if at > first:
                size = _note(found, size, key, _LETTERS, strength)
    return size


@leaf
def _drop_repeats(found: Records, seen: Longs) -> int:
    size = 0
    for at in range(len(found)):
        found[size] = found[at]
        size += is_first_sight(seen, found[at]["key"])
    return size


@kernel
def count_features(table: Longs, facts: Records, passages: Passages, first: int) -> int:
    """Count the passages that have each feature, from `first` until the table is half full."""
    tokens, bounds, questions = passages
    for at in range(first, len(questions)):
        found = features_of(facts, tokens[bounds[at] : bounds[at + 1]], questions[at])
        if 2 * (table[-1, 0] + len(found)) >= len(table):
            return at
        for feature in found:
            add(table, feature["key"], 1)
    return len(bounds) - 1


@leaf
def number_features(indexes: Longs, keys: Longs, size: int) -> int:
    """Give the next indexes to the keys that have none, and return the new number of indexes."""
    for key in keys:
        if not get(indexes, key):
            add(indexes, key, size)
            size += 1
    return size


@kernel
def encode(dictionary: Dictionary, words: WordArrays, passages: Passages, meanings: Floats) -> Encoded:
    """`meanings` has a row from a sentence encoder for each passage, which is empty without one."""
    tokens, bounds, questions = passages
    count, size = len(questions), words.vectors.shape[1]
    room = count * (1 + _HEADS**2)
    for token in tokens[: bounds[count]]:
        room += 3 * words.facts[token[ROW]]["length"] + 7
    indexes, values = np.empty(room, np.int32), np.empty(room, np.float32)
    ends, dense = np.zeros(count + 1, np.int32), np.zeros((count, size + meanings.shape[1]), np.float32)
    for at in range(count):
        passage = tokens[bounds[at] : bounds[at + 1]]
        found = features_of(words.facts, passage, questions[at])
        ends[at + 1] = ends[at] + _weigh(dictionary, found, indexes[ends[at] :], values[ends[at] :])
        _mean_vector(words, passage, dense[at, :size])
        for axis in range(meanings.shape[1]):
            dense[at, size + axis] = meanings[at, axis]
    return Encoded(indexes, values, ends, dense)


@leaf
def _weigh(dictionary: Dictionary, found: Records, indexes: Ints, values: Floats) -> int:
    """Weigh features by rarity. Unknown ones count towards each block's length, and so weaken every vote."""
    word_squares = letter_squares = 1e-9
    for feature in found:
        expect(dictionary.indexes, feature["key"])
    for at in range(len(found)):
        indexes[at] = get(dictionary.indexes, found[at]["key"])
    for at in range(len(found)):
        values[at] = found[at]["strength"] * dictionary.rarities[indexes[at]]
        word_squares += values[at] ** 2 * (found[at]["block"] == _WORDS)
        letter_squares += values[at] ** 2 * (found[at]["block"] == _LETTERS)
        if found[at]["block"] == _UNSCALED:
            values[at] = found[at]["strength"]
    scales = (
        _BLOCK_LENGTHS[0] / np.sqrt(word_squares),
        _BLOCK_LENGTHS[1] / np.sqrt(letter_squares),
        _BLOCK_LENGTHS[2],
    )
    size = 0
    for at in range(len(found)):
        indexes[size], values[size] = indexes[at], values[at] * scales[found[at]["block"]]
        size += indexes[at] != 0
    return size


@leaf
def _mean_vector(words: WordArrays, passage: Ints, mean: Floats) -> None:
    for at in range(len(passage)):
        weight = words.facts[passage[at, ROW]]["weight"] * np.float32(_strength(passage[at, FLAGS]))
        vector = words.vectors[passage[at, ROW]]
        for axis in range(len(mean)):
            mean[axis] += weight * np.float32(vector[axis])
    squares = np.float32(1e-9)
    for axis in range(len(mean)):
        squares += mean[axis] * mean[axis]
    scale = np.float32(_VECTOR_LENGTH / np.sqrt(squares))
    for axis in range(len(mean)):
        mean[axis] *= scale
