"""Questions about a passage that are much quicker to answer than it is to read."""

from reibun.fragment.counting import run_key
from reibun.fragment.memory import NO_SYMBOL, PAIR, SINGLE
from reibun.fragment.read import Arrays
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import as_meant
from reibun.fragment.vote import votes_for
from reibun.held import Held
from reibun.jit import Floats, Ints, kernel


@kernel
def poll(
    held: Held[Arrays], passage: Ints, hints: Ints, question: int, leanings: Floats, meaning: Floats
) -> Floats:
    """The votes on a passage, with the leanings."""
    votes, _ = votes_for(held.content.ballot, held.content.words, as_meant(passage, hints), question, meaning)
    for group in range(len(votes)):
        votes[group] += leanings[group]
    return votes


@kernel
def has_run(held: Held[Arrays], group: int, previous: int, symbol: int) -> bool:
    """Whether a group's templates have a symbol after another, or at all if that is NO_SYMBOL."""
    context = mix(SINGLE, group) if previous == NO_SYMBOL else run_key(PAIR, group, previous)
    return get(held.content.memory.counts, mix(context, symbol)) != 0
