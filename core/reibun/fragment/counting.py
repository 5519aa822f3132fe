"""Adds examples to the counts, and takes them out again exactly."""

from typing import Any

import numpy as np

from reibun.fragment.memory import (
    ALL_WORDS,
    BOUND,
    BROKEN_BONDS,
    CARRIER,
    CASE_BITS,
    CASELESS,
    END,
    FAMILIES,
    FIRST_LABEL,
    FIRST_WORDS,
    FLAGS,
    GAP,
    HOLDING_TYPES,
    IN_BAG,
    LABEL_PHRASE,
    LAST_WORDS,
    LENGTHS,
    PAIR,
    POOL,
    PREFIX,
    ROW,
    SINGLE,
    SKIP_ONE,
    SPOKEN,
    START,
    TRIPLE,
    TYPE_PHRASE,
    USED_LABELS,
    USES,
    WHOLE,
    WORD_PAIR,
    Lessons,
    Memory,
)
from reibun.fragment.moods import count_moods, moods_at
from reibun.fragment.table import add, mix, observe, tally
from reibun.fragment.words import Records
from reibun.jit import Ints, Longs, inline, kernel, leaf

UNIT = 64
"""One occurrence in a template count. Whole numbers make taking an example out exact."""

KEYS_PER_TOKEN = 13
"""The most keys that a token adds to the table, for each group that it is counted in."""


@inline
def run_key(kind: int, group: int, symbol: int) -> int:
    return mix(mix(kind, group), symbol)


@inline
def holds(bits: int, member: int) -> bool:
    """Whether a set may have a member. Members that differ by 64 share a bit."""
    return bits >> (member & 63) & 1 != 0


@inline
def _count_member(counts: Longs, key: int, member: int, old: int, change: int) -> None:
    """Keep the set under `key` in step with a member's own count, which was `old`."""
    if old == 0 or old + change == 0:
        sharing = add(counts, mix(key, member & 63), change)
        if sharing == 0 or sharing + change == 0:
            add(counts, key, change << (member & 63))


@kernel
def count_lessons(
    memory: Memory, facts: Records, lessons: Lessons, first: int, last: int, change: int
) -> None:
    """Add (change 1) or take out (change -1) a range of examples."""
    for lesson in range(first, last):
        passage = lessons.passages[lessons.passage_bounds[lesson] : lessons.passage_bounds[lesson + 1]]
        spans = lessons.spans[lessons.span_bounds[lesson] : lessons.span_bounds[lesson + 1]]
        for span in spans:
            if span[2] >= 0:
                _count_phrase(memory, facts, passage[span[0] : span[1]], span[2], change)
            for edge in span[:2]:
                if edge < len(passage) and passage[edge, FLAGS] & BOUND:
                    add(memory.counts, mix(BROKEN_BONDS, passage[edge, FLAGS] & SPOKEN), change)
        if lessons.whole[lesson]:
            template = _template(facts, passage, spans, lessons.questions[lesson])
            moods = _count_carrier(memory, facts, passage, spans, change)
            _count_template(memory, POOL, template, moods, change)
            for group in lessons.groups[lessons.group_bounds[lesson] : lessons.group_bounds[lesson + 1]]:
                _count_template(memory, group, template, moods, change)


@kernel
def _template(facts: Records, passage: Ints, spans: Ints, question: int) -> Longs:
    """An example with a label in the place of each phrase, after its question and between START and END."""
    template = np.empty(len(passage) + 3, np.int64)
    template[0], template[1] = question, START
    length, token, span = 2, 0, 0
    while token < len(passage):
        if span < len(spans) and spans[span, 0] == token:
            template[length] = FIRST_LABEL + spans[span, 2] if spans[span, 2] >= 0 else GAP
            token, span = spans[span, 1], span + 1
        else:
            template[length] = facts[passage[token, ROW]]["symbol"]
            token += 1
        length += 1
    template[length] = END
    return template[: length + 1]


@leaf
def _count_template(memory: Memory, group: int, template: Longs, moods: int, change: int) -> None:
    """Shorter runs count the longer ones damped, as they are only asked when the longer ones fail."""
    counts = memory.counts
    add(counts, mix(USES, group), change)
    count_moods(counts, group, moods, change)
    for at in range(2, len(template)):
        before, previous, symbol = template[at - 2], template[at - 1], template[at]
        step = change * UNIT
        old = observe(counts, mix(run_key(TRIPLE, group, before), previous), symbol, step)
        step = _damped(old + step, 0.5) - _damped(old, 0.5)
        old = observe(counts, run_key(PAIR, group, previous), symbol, step)
        observe(counts, mix(SINGLE, group), symbol, _damped(old + step, 0.3) - _damped(old, 0.3))
        if at > 2 and group == POOL:
            observe(counts, mix(SKIP_ONE, before), symbol, change)
        if 0 <= symbol - FIRST_LABEL < 1 << 32:
            _count_use(memory, group, template[:at], symbol, change)


@inline
def _damped(count: int, power: float) -> int:
    return count if count in (0, UNIT) else int(UNIT * (count / UNIT) ** power + 0.5)


@inline
def _count_use(memory: Memory, group: int, earlier: Longs, label_symbol: int, change: int) -> None:
    """Count the examples that have a label at least once, and those that have it at least twice."""
    times = 0
    for symbol in earlier:
        times += symbol == label_symbol
    if times < 2:
        old = add(memory.counts, mix(run_key(USES, group, label_symbol), times), change)
        if times == 0:
            _count_member(memory.counts, mix(USED_LABELS, group), label_symbol - FIRST_LABEL, old, change)
            memory.labels[label_symbol - FIRST_LABEL]["marked"] += change * (group == POOL)


@leaf
def _count_carrier(memory: Memory, facts: Records, passage: Ints, spans: Ints, change: int) -> int:
    """Count the words outside phrases, and return their moods."""
    done = moods = 0
    for span in range(len(spans) + 1):
        for token in range(done, spans[span, 0] if span < len(spans) else len(passage)):
            _count_case(memory.types[CARRIER], passage[token, FLAGS], change)
            _count_word(memory, CARRIER, ALL_WORDS, facts[passage[token, ROW]], change)
            moods |= moods_at(facts[passage[token, ROW]]["moods"], token, len(passage))
        done = spans[span, 1] if span < len(spans) else done
    return moods


@leaf
def _count_phrase(memory: Memory, facts: Records, phrase: Ints, label: int, change: int) -> None:
    counts, type_index = memory.counts, memory.labels[label]["type"]
    kind = memory.types[type_index]
    key = PREFIX
    for token in range(len(phrase)):
        key = mix(key, facts[phrase[token, ROW]]["symbol"])
        add(counts, key, change)
        _count_case(kind, phrase[token, FLAGS], change)
    memory.labels[label]["phrases"] += tally(add(counts, run_key(LABEL_PHRASE, label, key), change), change)
    old = add(counts, run_key(TYPE_PHRASE, type_index, key), change)
    _count_member(counts, mix(key, WHOLE), type_index, old, change)
    kind["phrases"] += tally(old, change)
    kind["singles"] += int(old + change == 1) - int(old == 1)
    if old == 0 or old + change == 0:
        _count_wording(memory, facts, phrase, type_index, change)


@inline
def _count_case(kind: Any, flags: int, change: int) -> None:
    if flags & CASE_BITS != CASELESS:
        kind["cases"][flags & CASE_BITS] += change


@inline
def _count_wording(memory: Memory, facts: Records, phrase: Ints, type_index: int, change: int) -> None:
    """Words count once for each distinct phrase, since it is new phrases that they have to predict."""
    memory.types[type_index]["lengths"][min(len(phrase), LENGTHS) - 1] += change
    _count_word(memory, type_index, FIRST_WORDS, facts[phrase[0, ROW]], change)
    _count_word(memory, type_index, LAST_WORDS, facts[phrase[len(phrase) - 1, ROW]], change)
    for token in range(len(phrase)):
        word = facts[phrase[token, ROW]]
        following = facts[phrase[token + 1, ROW]]["family"] if token + 1 < len(phrase) else END
        _count_word(memory, type_index, ALL_WORDS, word, change)
        _count_word(memory, type_index, FAMILIES, word, change)
        observe(memory.counts, run_key(WORD_PAIR, type_index, word["family"]), following, change)


@inline
def bag_key(type_index: int, bag: int, symbol: int) -> int:
    return run_key(IN_BAG, 4 * type_index + bag, symbol)


@inline
def _count_word(memory: Memory, type_index: int, bag: int, word: Any, change: int) -> None:
    kind = memory.types[type_index]
    old = add(
        memory.counts,
        bag_key(type_index, bag, word["symbol"] if bag == ALL_WORDS else word["family"]),
        change,
    )
    kind["bags"][bag] += tally(old, change)
    if bag == FAMILIES:
        _count_member(memory.counts, mix(HOLDING_TYPES, word["family"]), type_index, old, change)
    if bag == ALL_WORDS and (old == 0 or old + change == 0):
        kind["shapes"][word["shape"]] += change
        kind["bands"][word["band"]] += change
