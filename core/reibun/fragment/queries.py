"""Questions about a passage that are much quicker to answer than it is to read."""

from reibun.fragment.counting import run_key
from reibun.fragment.memory import END, NO_SYMBOL, PAIR, POOL, ROW, SINGLE, START, TRIPLE
from reibun.fragment.read import Arrays
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import as_meant, unpacked
from reibun.fragment.vote import votes_for
from reibun.held import Held, borrowed
from reibun.jit import Floats, Ints, Longs, kernel, leaf


@kernel
def poll(
    held: Held[Arrays], packed: bytes, hints: Ints, question: int, leanings: Floats, meaning: Floats
) -> Floats:
    """The votes on a passage, with the leanings."""
    arrays = borrowed(held)
    votes, _ = votes_for(arrays.ballot, arrays.words, as_meant(unpacked(packed), hints), question, meaning)
    for group in range(len(votes)):
        votes[group] += leanings[group]
    return votes


@kernel
def has_run(held: Held[Arrays], group: int, before: int, previous: int, symbol: int) -> bool:
    """Whether a group's templates have a symbol after two others, of which either may be NO_SYMBOL."""
    return _has_run(borrowed(held).memory.counts, group, before, previous, symbol)


@kernel
def runs_at(held: Held[Arrays], packed: bytes, group: int, first: int, last: int) -> tuple[bool, ...]:
    """Whether examples start as a passage does after a cut, and whether a group's go on across the cut."""
    arrays, passage = borrowed(held), unpacked(packed)
    counts, facts = arrays.memory.counts, arrays.words.facts
    before, joint = facts[passage[first - 1, ROW]]["symbol"], facts[passage[first, ROW]]["symbol"]
    joint_end, opening = facts[passage[last - 1, ROW]]["symbol"], facts[passage[last, ROW]]["symbol"]
    second = facts[passage[last + 1, ROW]]["symbol"] if last + 1 < len(passage) else END
    return (
        _has_run(counts, POOL, NO_SYMBOL, START, opening),
        _has_run(counts, POOL, START, opening, second),
        _has_run(counts, group, NO_SYMBOL, START, opening),
        _has_run(counts, group, NO_SYMBOL, NO_SYMBOL, opening),
        _has_run(counts, group, NO_SYMBOL, NO_SYMBOL, joint),
        _has_run(counts, group, NO_SYMBOL, before, joint),
        _has_run(counts, group, NO_SYMBOL, joint_end, opening),
    )


@leaf
def _has_run(counts: Longs, group: int, before: int, previous: int, symbol: int) -> bool:
    context = mix(SINGLE, group)
    if previous != NO_SYMBOL:
        context = mix(run_key(TRIPLE, group, before), previous) if before else run_key(PAIR, group, previous)
    return get(counts, mix(context, symbol)) != 0
