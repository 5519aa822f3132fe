"""Asks the processor early for the counts that a search will probably look up.

A search looks them up one after another, and would wait for memory each time. Here the waits overlap.
"""

from reibun.fragment.counting import bag_key, holds, run_key
from reibun.fragment.memory import (
    END,
    FAMILIES,
    FIRST_LABEL,
    FIRST_WORDS,
    PAIR,
    POOL,
    PREFIX,
    SINGLE,
    SKIP_ONE,
    START,
    TRIPLE,
    WHOLE,
    WORD_PAIR,
    Memory,
)
from reibun.fragment.table import expect, mix
from reibun.fragment.utterance import Utterance, word_at
from reibun.jit import Ints, Longs, inline, leaf


@leaf
def expect_words(counts: Longs, utterance: Utterance, group: int) -> None:
    before, previous = utterance.question, START
    for token in utterance.tokens:
        symbol = token["symbol"]
        if token["types"]:
            expect(counts, mix(PREFIX, symbol))
            expect(counts, mix(mix(PREFIX, symbol), WHOLE))
            expect(counts, mix(mix(PREFIX, previous), symbol))
        for owner in (POOL, group):
            expect(counts, run_key(SINGLE, owner, symbol))
            if token["carried"]:
                expect(counts, run_key(PAIR, owner, symbol))
                expect(counts, mix(run_key(PAIR, owner, previous), symbol))
                expect(counts, mix(run_key(TRIPLE, owner, previous), symbol))
                expect(counts, mix(mix(run_key(TRIPLE, owner, before), previous), symbol))
        expect(counts, mix(SKIP_ONE, symbol))
        expect(counts, mix(mix(SKIP_ONE, previous), symbol))
        before, previous = previous, symbol


@leaf
def expect_labels(memory: Memory, utterance: Utterance, group: int, labels: Ints) -> None:
    counts = memory.counts
    for label in labels:
        kind = memory.labels[label]["type"]
        for at in range(len(utterance.tokens)):
            if holds(utterance.tokens[at]["types"], kind):
                family = word_at(utterance, at)["family"]
                expect(counts, bag_key(kind, FAMILIES, family))
                expect(counts, bag_key(kind, FIRST_WORDS, family))
                expect(counts, run_key(WORD_PAIR, kind, family))
                expect(counts, mix(run_key(WORD_PAIR, kind, family), END))
    for token in utterance.tokens:
        if token["carried"]:
            for label in labels:
                _expect_pair(counts, group, token["symbol"], FIRST_LABEL + label)
                _expect_pair(counts, group, FIRST_LABEL + label, token["symbol"])


@inline
def _expect_pair(counts: Longs, group: int, previous: int, symbol: int) -> None:
    expect(counts, mix(run_key(PAIR, POOL, previous), symbol))
    expect(counts, mix(mix(SKIP_ONE, previous), symbol))
    expect(counts, mix(run_key(PAIR, group, previous), symbol))
