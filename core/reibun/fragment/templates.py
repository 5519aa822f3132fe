"""What it costs to go on with a symbol: little along an example, more where no example goes that way.

An intent's own counts back off from runs of three symbols to runs of two and one. At each step it borrows,
as a ratio, what the longer run adds in the pool of all intents, which is what lets rare intents work.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import UNIT, run_key
from reibun.fragment.memory import PAIR, POOL, SINGLE, SKIP_ONE, TRIPLE
from reibun.fragment.table import discounted, distinct, get, mix, total
from reibun.jit import Longs, inline

_POOL_PAIR, _POOL_TRIPLE, _OWN_PAIR, _OWN_TRIPLE = range(4)

CONTEXT = np.dtype(
    [
        ("keys", np.int64, 4),
        ("per_count", np.float64, 4),
        ("left_over", np.float64, 4),  # the share that backs off to the shorter run
        ("skip_key", np.int64),
    ]
)
"""What the examples have after the last one or two symbols, in the pool and in the intent."""


class Templates(NamedTuple):
    """The counts, as one intent sees them."""

    counts: Longs
    prices: Any
    group: int
    pool_sums: int
    own_sums: int


class Alone(NamedTuple):
    """A symbol with its probability out of context, in the pool and in the intent."""

    symbol: int
    pooled: float
    own: float
    in_pool: bool
    in_own: bool


@inline
def single_sums(counts: Longs, group: int) -> int:
    return get(counts, mix(SINGLE, group))


@inline
def alone(templates: Templates, symbol: int, as_new: float) -> Alone:
    counts, prices, group, pool_sums, own_sums = templates
    discount, count = UNIT * prices["symbol_discount"], get(counts, run_key(SINGLE, POOL, symbol))
    pooled = discounted(count, pool_sums, discount, as_new)
    if group == POOL:
        return Alone(symbol, pooled, pooled, count > 0, False)
    own_count = get(counts, run_key(SINGLE, group, symbol)) if count else 0
    fallback = (1 - prices["pool_share"]) * as_new + prices["pool_share"] * pooled
    own = discounted(own_count, own_sums, discount, fallback)
    return Alone(symbol, pooled, own, count > 0, own_count > 0)


@inline
def look_up_context(templates: Templates, before: int, previous: int, context: Any) -> None:
    group = templates.group
    has_pair = _look_up_run(templates, context, _POOL_PAIR, run_key(PAIR, POOL, previous), True)
    key = mix(run_key(TRIPLE, POOL, before), previous)
    has_triple = _look_up_run(templates, context, _POOL_TRIPLE, key, has_pair and before != 0)
    has_pair = _look_up_run(templates, context, _OWN_PAIR, run_key(PAIR, group, previous), has_pair)
    key = mix(run_key(TRIPLE, group, before), previous)
    _look_up_run(templates, context, _OWN_TRIPLE, key, has_pair and has_triple)
    context["skip_key"] = mix(SKIP_ONE, previous)


@inline
def _look_up_run(templates: Templates, context: Any, run: int, key: int, may_exist: bool) -> bool:
    sums = get(templates.counts, key) if may_exist else 0
    per_count = 1 / total(sums) if sums else 0.0
    left_over = UNIT * templates.prices["run_discount"] * distinct(sums) * per_count if sums else 1.0
    context["keys"][run], context["per_count"][run], context["left_over"][run] = key, per_count, left_over
    return sums != 0


@inline
def _count(templates: Templates, context: Any, run: int, symbol: int, may_exist: bool) -> int:
    is_worth_asking = may_exist and context["per_count"][run] != 0
    return get(templates.counts, mix(context["keys"][run], symbol)) if is_worth_asking else 0


@inline
def _backed_off(templates: Templates, context: Any, run: int, count: int, fallback: float) -> float:
    kept = max(count - UNIT * templates.prices["run_discount"], 0.0)
    return float(kept * context["per_count"][run] + context["left_over"][run] * fallback)


@inline
def following(templates: Templates, context: Any, coming: Alone) -> tuple[float, bool]:
    """The probability of a symbol in a context, and whether any example has it after the last symbol."""
    symbol = coming.symbol
    pairs = _count(templates, context, _POOL_PAIR, symbol, coming.in_pool)
    triples = _count(templates, context, _POOL_TRIPLE, symbol, pairs != 0)
    after_one = _backed_off(templates, context, _POOL_PAIR, pairs, coming.pooled)
    after_two = _backed_off(templates, context, _POOL_TRIPLE, triples, after_one)
    if templates.group == POOL:
        return after_two, pairs != 0
    own_pairs = _count(templates, context, _OWN_PAIR, symbol, pairs != 0 and coming.in_own)
    own_triples = _count(templates, context, _OWN_TRIPLE, symbol, own_pairs != 0 and triples != 0)
    borrowed = coming.own * np.sqrt(after_one / coming.pooled)
    own = _backed_off(templates, context, _OWN_PAIR, own_pairs, borrowed)
    borrowed = own * np.sqrt(after_two / after_one) + 1e-4 * after_two
    return _backed_off(templates, context, _OWN_TRIPLE, own_triples, borrowed), pairs != 0


@inline
def following_a_deletion(templates: Templates, context: Any, coming: Alone, to_beat: float) -> float:
    """The probability of leaving out a word of an example, and then the symbol. 0 if it can't be the best."""
    most = templates.prices["deletion_share"] * min(coming.own / coming.pooled, 1.0)
    if most <= to_beat or not coming.in_pool:
        return 0.0
    count = get(templates.counts, mix(context["skip_key"], coming.symbol))
    return most * count / (total(get(templates.counts, context["skip_key"])) + 1) if count else 0.0
