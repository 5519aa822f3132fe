"""Questions about a passage that are much quicker to answer than it is to read."""

from reibun.fragment.counting import run_key
from reibun.fragment.memory import NO_SYMBOL, PAIR, SINGLE, TRIPLE
from reibun.fragment.read import Arrays
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import as_meant, unpacked
from reibun.fragment.vote import votes_for
from reibun.held import Held, borrowed
from reibun.jit import Floats, Ints, kernel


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
    context = mix(SINGLE, group)
    if previous != NO_SYMBOL:
        context = mix(run_key(TRIPLE, group, before), previous) if before else run_key(PAIR, group, previous)
    return get(borrowed(held).memory.counts, mix(context, symbol)) != 0
