"""The signs of one span: numbers that mean the same in every project, whatever its labels and language."""

from typing import Any

import numpy as np

from reibun.fragment.counting import bag_key, holds
from reibun.fragment.known_phrases import LENT, NEW, ON_LIST, STORED, new_share
from reibun.fragment.likeness import CARRIER_BAG
from reibun.fragment.logarithms import rough_log
from reibun.fragment.memory import (
    ALL_WORDS,
    CAPITAL,
    CARRIER,
    CASE_BITS,
    FAMILIES,
    FIRST_WORDS,
    LAST_WORDS,
    LENGTHS,
    Memory,
)
from reibun.fragment.table import distinct, get, total
from reibun.fragment.utterance import ASKED, Utterance, has_hint, word_at
from reibun.fragment.words import COMMON, IS_VALUE_SHAPE, PUNCTUATION, RARE
from reibun.jit import Floats, inline

(
    KNOWN_PHRASE_COST,
    NEW_PHRASE_COST,
    NEW_PHRASES,
    LENT_PHRASES,
    STORED_PHRASES,
    LISTED_PHRASES,
    NEW_PHRASE_WORDS,
    COMMON_FIRST_WORDS,
    COMMON_LAST_WORDS,
    CARRIER_FIRST_WORDS,
    CARRIER_LAST_WORDS,
    CARRIER_WORDS_INSIDE,
    FAMILIAR_WORDS_INSIDE,
    PUNCTUATION_AT_EDGES,
    UNSEEN_WORDS_INSIDE,
    RARE_WORDS_INSIDE,
    NUMBERS_INSIDE,
    UNSEEN_NEIGHBOURS,
    ASKED_LABELS,
    UNSEEN_LENGTHS,
    CAPITALS_INSIDE,
    LIKE_NAMES_INSIDE,
    ALL_COMMON_PHRASES,
    STORED_CARRIER_WORDS,
    DERIVED_AS_NAMES,
    SUMMED_SIGNS,
) = range(26)
"""The signs that are also added up over a reading's spans."""

ENTRY_COST, LENGTH, TYPE_SIZE, TYPE_OPENNESS, TYPE_LENGTH, PROJECT_SIZE, LIKENESS, LEAST_LIKENESS = range(
    25, 33
)

# The signs of each of the words at and beside a span's edges.
ABSENT, TELLING, CARRIED, FAMILIAR, LIKE_TYPE, LIKE_CARRIER, LIKE_NAME, IS_VALUE = range(8)
_BEFORE, _FIRST, _LAST, _AFTER, SIGNS = range(33, 73, 8)


@inline
def fill_signs(memory: Memory, utterance: Utterance, mark: Any, signs: Floats) -> None:
    tokens, first, last, source = utterance.tokens, mark["first"], mark["last"], mark["source"]
    kind = memory.labels[mark["label"]]["type"]
    signs[NEW_PHRASE_COST if source == NEW else KNOWN_PHRASE_COST] = 0.2 * mark["cost"]
    signs[NEW_PHRASES], signs[LENT_PHRASES] = source == NEW, source == LENT
    signs[STORED_PHRASES], signs[LISTED_PHRASES] = source >= STORED, source == ON_LIST
    signs[ASKED_LABELS] = has_hint(utterance.hints, ASKED, mark["label"])
    signs[ENTRY_COST], signs[LENGTH] = 0.2 * mark["entry"], rough_log(last - first)
    for beside in (first - 1, last):
        signs[UNSEEN_NEIGHBOURS] += 0 <= beside < len(tokens) and tokens[beside]["carried"] == 0
    if source == NEW:
        _note_wording(memory, utterance, kind, first, last, signs)
    elif source >= STORED:
        signs[STORED_CARRIER_WORDS] = _use_as_carrier(utterance, first, last)
    _note_type(memory, utterance, kind, first, last, signs)
    edges = (_BEFORE, first - 1, FIRST_WORDS), (_FIRST, first, FIRST_WORDS)
    for offset, at, bag in (*edges, (_LAST, last - 1, LAST_WORDS), (_AFTER, last, LAST_WORDS)):
        _note_word(memory, utterance, kind, at, bag, signs[offset:])


@inline
def _use_as_carrier(utterance: Utterance, first: int, last: int) -> float:
    least = np.inf
    for token in utterance.tokens[first:last]:
        least = min(least, token["carried"])
    return 0.5 * rough_log(1 + least)


@inline
def _uses_in_type(memory: Memory, utterance: Utterance, kind: int, at: int) -> int:
    if not holds(utterance.tokens[at]["types"], kind):
        return 0
    return get(memory.counts, bag_key(kind, FAMILIES, word_at(utterance, at)["family"]))


@inline
def likeness_to_type(memory: Memory, utterance: Utterance, kind: int, at: int, bag: int) -> float:
    first_bag = memory.types[kind]["first_bag"]
    return (
        rough_log(0.05 + utterance.likeness[word_at(utterance, at)["slot"], first_bag + bag])
        if first_bag
        else 0.0
    )


@inline
def _is_value(word: Any) -> bool:
    return bool(IS_VALUE_SHAPE[word["shape"]])


@inline
def is_usual_value(utterance: Utterance, at: int, kind: int) -> bool:
    """Whether a word is of a class, such as the numbers, that a type's phrases have."""
    return _is_value(word_at(utterance, at)) and holds(utterance.tokens[at]["types"], kind)


@inline
def derived_as_name(memory: Memory, utterance: Utterance, kind: int, at: int) -> float:
    """For the likes of "raining" in a type that lacks it, the share of the type's words that are names."""
    token = utterance.tokens[at]
    if (
        not word_at(utterance, at)["is_derived"]
        or holds(token["types"], kind)
        or token["flags"] & CASE_BITS == CAPITAL
    ):
        return 0.0
    bands, names = memory.types[kind]["bands"], 0
    for band in range(len(bands)):
        names += bands[band] * (band % 2 or band < RARE)
    return float(names / (bands.sum() + 0.5))


@inline
def _note_type(memory: Memory, utterance: Utterance, kind: int, first: int, last: int, signs: Floats) -> None:
    phrases, words = distinct(memory.types[kind]["phrases"]), total(memory.types[kind]["bags"][ALL_WORDS])
    signs[TYPE_SIZE], signs[TYPE_OPENNESS] = 0.5 * rough_log(1 + min(phrases, 500)), new_share(memory, kind)
    signs[TYPE_LENGTH] = rough_log((words + 1) / (phrases + 1))
    signs[PROJECT_SIZE] = 0.3 * rough_log(1 + min(total(memory.types[CARRIER]["bags"][ALL_WORDS]), 50_000))
    signs[LEAST_LIKENESS] = np.inf
    for at in range(first, last):
        likeness = likeness_to_type(memory, utterance, kind, at, ALL_WORDS)
        signs[LIKENESS] += likeness / (last - first)
        signs[LEAST_LIKENESS] = min(signs[LEAST_LIKENESS], likeness)


@inline
def _note_word(memory: Memory, utterance: Utterance, kind: int, at: int, bag: int, signs: Floats) -> None:
    if not 0 <= at < len(utterance.tokens):
        signs[ABSENT] = 1
        return
    word = word_at(utterance, at)
    signs[TELLING], signs[CARRIED] = (
        word["telling"],
        0.3 * rough_log(1 + min(utterance.tokens[at]["carried"], 500)),
    )
    signs[FAMILIAR] = 0.5 * rough_log(1 + min(_uses_in_type(memory, utterance, kind, at), 100))
    signs[LIKE_TYPE] = 0.5 * likeness_to_type(memory, utterance, kind, at, bag)
    signs[LIKE_CARRIER] = 0.5 * rough_log(0.05 + utterance.likeness[word["slot"], CARRIER_BAG])
    signs[LIKE_NAME], signs[IS_VALUE] = word["band"] % 2, _is_value(word)


@inline
def _note_wording(
    memory: Memory, utterance: Utterance, kind: int, first: int, last: int, signs: Floats
) -> None:
    """Of a new phrase."""
    if not memory.types[kind]["lengths"][min(last - first, LENGTHS) - 1]:
        signs[UNSEEN_LENGTHS] = 0.5 * rough_log(1 + distinct(memory.types[kind]["phrases"]))
    signs[ALL_COMMON_PHRASES] = 1
    for at in range(first, last):
        word, token = word_at(utterance, at), utterance.tokens[at]
        strange = _uses_in_type(memory, utterance, kind, at) == 0
        common, is_carrier = strange and word["band"] >= COMMON, strange and token["carried"] > 0
        signs[NEW_PHRASE_WORDS] += 0.5
        signs[ALL_COMMON_PHRASES] *= word["band"] >= COMMON and word["family_share"] == 1
        signs[CAPITALS_INSIDE] += token["flags"] & CASE_BITS == CAPITAL
        signs[LIKE_NAMES_INSIDE] += strange and word["band"] % 2
        signs[FAMILIAR_WORDS_INSIDE] += not strange
        signs[CARRIER_WORDS_INSIDE] += is_carrier
        signs[UNSEEN_WORDS_INSIDE] += strange and not token["carried"]
        signs[RARE_WORDS_INSIDE] += strange and (word["band"] < RARE or word["band"] % 2)
        signs[DERIVED_AS_NAMES] += derived_as_name(memory, utterance, kind, at)
        signs[NUMBERS_INSIDE] += strange and _is_value(word)
        if at == first:
            signs[COMMON_FIRST_WORDS], signs[CARRIER_FIRST_WORDS] = common, is_carrier
        if at == last - 1:
            signs[COMMON_LAST_WORDS], signs[CARRIER_LAST_WORDS] = common, is_carrier
        signs[PUNCTUATION_AT_EDGES] += at in (first, last - 1) and word["shape"] == PUNCTUATION and strange
