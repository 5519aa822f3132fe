"""Finds where one request may end and another start, with no word to join them."""

from reibun.fragment.counting import run_key
from reibun.fragment.memory import END, FLAGS, NEGATED, PAIR, POOL, ROW, SINGLE, START, Memory
from reibun.fragment.read import Arrays
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import unpacked
from reibun.fragment.vote import votes_for
from reibun.held import Held, borrowed
from reibun.jit import Floats, inline, kernel

_LEAST_EDGE_SHARE = 0.1


@kernel
def bare_cut(
    held: Held[Arrays], packed: bytes, question: int, leanings: Floats, meaning: Floats
) -> tuple[int, float]:
    """The position where both sides have the strongest votes, for different intents, and the weaker vote."""
    best, strongest, weaker = 0, 0.0, 0.0
    arrays, passage = borrowed(held), unpacked(packed)
    facts = arrays.words.facts
    for at in range(2, len(passage) - 1):
        previous, symbol = facts[passage[at - 1, ROW]]["symbol"], facts[passage[at, ROW]]["symbol"]
        starts_scope = passage[at, FLAGS] & NEGATED and not passage[at - 1, FLAGS] & NEGATED
        if not starts_scope and _is_edge(arrays.memory, previous, symbol):
            before = votes_for(arrays.ballot, arrays.words, passage[:at], question, meaning)[0]
            after = votes_for(arrays.ballot, arrays.words, passage[at:], question, meaning)[0]
            (one, vote), (other, other_vote) = _winner(before, leanings), _winner(after, leanings)
            if one != other and vote * other_vote > strongest:
                best, strongest, weaker = at, vote * other_vote, min(vote, other_vote)
    return best, weaker


@inline
def _winner(votes: Floats, leanings: Floats) -> tuple[int, float]:
    winner, best = 0, 0.0
    for group in range(len(votes)):
        if votes[group] + leanings[group] > best:
            winner, best = group, votes[group] + leanings[group]
    return winner, best


@inline
def _is_edge(memory: Memory, previous: int, symbol: int) -> bool:
    """Whether examples often end with the one word, or start with the other."""
    counts = memory.counts
    ends, starts = (
        get(counts, mix(run_key(PAIR, POOL, previous), END)),
        get(counts, mix(run_key(PAIR, POOL, START), symbol)),
    )
    uses = get(counts, mix(mix(SINGLE, POOL), previous)), get(counts, mix(mix(SINGLE, POOL), symbol))
    return ends > _LEAST_EDGE_SHARE * uses[0] or starts > _LEAST_EDGE_SHARE * uses[1]
