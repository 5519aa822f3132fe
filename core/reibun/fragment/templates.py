"""What it costs to go on with a symbol: little along an example, more where no example goes that way.

An intent's own counts back off from runs of three symbols to runs of two and one. At each step it borrows,
as a ratio, what the longer run adds in the pool of all intents, which is what lets rare intents work.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import UNIT, run_key
from reibun.fragment.memory import PAIR, POOL, SINGLE, SKIP_ONE, TRIPLE, Memory
from reibun.fragment.table import discounted, get, mix, total
from reibun.jit import inline, leaf

CONTEXT_FIELDS = [
    (f"{whose}_{run}_{what}", np.int64)
    for whose in ("own", "pool")
    for run in ("pair", "triple")
    for what in ("key", "sums")
]


class Alone(NamedTuple):
    """A symbol with its probability out of context, in the pool and in the intent."""

    symbol: int
    pooled: float
    own: float


@leaf
def alone(memory: Memory, group: int, symbol: int, as_new: float) -> Alone:
    counts, discount = memory.counts, UNIT * memory.prices["symbol_discount"]
    key = mix(SINGLE, POOL)
    pooled = discounted(get(counts, mix(key, symbol)), get(counts, key), discount, as_new)
    if group == POOL:
        return Alone(symbol, pooled, pooled)
    key, share = mix(SINGLE, group), memory.prices["pool_share"]
    fallback = (1 - share) * as_new + share * pooled
    return Alone(
        symbol, pooled, discounted(get(counts, mix(key, symbol)), get(counts, key), discount, fallback)
    )


@inline
def is_context(memory: Memory, before: int, previous: int) -> bool:
    return get(memory.counts, mix(run_key(TRIPLE, POOL, before), previous)) != 0


@leaf
def look_up_context(memory: Memory, group: int, node: Any) -> None:
    """Fill in the `CONTEXT_FIELDS` of a node from its last two symbols."""
    counts, before, previous = memory.counts, node["before"], node["previous"]
    node["pool_pair_key"] = run_key(PAIR, POOL, previous)
    node["pool_triple_key"] = mix(run_key(TRIPLE, POOL, before), previous)
    node["own_pair_key"] = run_key(PAIR, group, previous)
    node["own_triple_key"] = mix(run_key(TRIPLE, group, before), previous)
    node["pool_pair_sums"] = get(counts, node["pool_pair_key"])
    node["pool_triple_sums"] = get(counts, node["pool_triple_key"]) if before else 0
    node["own_pair_sums"] = get(counts, node["own_pair_key"])
    node["own_triple_sums"] = get(counts, node["own_triple_key"]) if before else 0


@inline
def following(memory: Memory, group: int, node: Any, coming: Alone) -> float:
    """The probability of a symbol after a node's last two."""
    counts, discount, symbol = memory.counts, UNIT * memory.prices["run_discount"], coming.symbol
    pairs = get(counts, mix(node["pool_pair_key"], symbol))
    triples = get(counts, mix(node["pool_triple_key"], symbol)) if pairs else 0
    after_one = discounted(pairs, node["pool_pair_sums"], discount, coming.pooled)
    after_two = discounted(triples, node["pool_triple_sums"], discount, after_one)
    if group == POOL:
        return after_two
    pairs = get(counts, mix(node["own_pair_key"], symbol)) if pairs else 0
    triples = get(counts, mix(node["own_triple_key"], symbol)) if triples else 0
    own = discounted(pairs, node["own_pair_sums"], discount, coming.own * np.sqrt(after_one / coming.pooled))
    own = own * np.sqrt(after_two / after_one) + 1e-4 * after_two
    return discounted(triples, node["own_triple_sums"], discount, own)


@inline
def following_a_deletion(memory: Memory, node: Any, symbol: int) -> float:
    """The share of examples that have a symbol second after a node's last one."""
    key = mix(SKIP_ONE, node["previous"])
    count = get(memory.counts, mix(key, symbol))
    return count / (total(get(memory.counts, key)) + 1) if count else 0.0
