"""The search against tables worked by hand, and against trying every path with counts in plain Counters."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.fragment.findings import Finding, PathStep
from reibun.fragment.hints import as_array
from reibun.fragment.known_phrases import known_phrases
from reibun.fragment.lattice import FINISH, MATCH, PHRASE, WIDTH
from reibun.fragment.memory import CASELESS, END, FIRST_LABEL, POOL, START
from reibun.fragment.new_phrases import CLOSE, OPEN, RUNNING, price_new_phrases, unpriced
from reibun.fragment.prices import Prices
from reibun.fragment.read import EXPLAIN, FLUENT, read
from reibun.fragment.table import symbol_of
from reibun.fragment.templates import CONTEXT, Templates, alone, following, look_up_context, single_sums
from reibun.fragment.utterance import hear
from tests.core.fragment.models import model_of
from tests.markup import example

PRICES = Prices()
TRIPS = [example("go to [oslo](city)"), example("go [rome](city)"), example("stop")]


def passage_of(model, words):
    model.vocabulary.learn(words)
    return np.array([[model.vocabulary.rows[word], CASELESS] for word in words], np.int32)


def searched(model, words, group=POOL):
    """The least cost in one group, with no beam, and the steps of the chosen reading."""
    passage, leanings = passage_of(model, words), np.full_like(model.inventory.leanings, -np.inf)
    leanings[group] = 0
    model.arrays().memory.prices["beam"], model.arrays().memory.prices["origins"] = 1e6, WIDTH
    fields, steps, *_ = read(
        model.held(),
        passage.T.tobytes(),
        as_array([]),
        START,
        leanings,
        model.meanings([""]),
        FLUENT | EXPLAIN,
    )
    return Finding(*fields).cost, [PathStep(*row) for row in steps if row[0] == 0]


def test_template_costs_and_a_best_path_worked_by_hand():
    """The templates are `go to CITY`, `go CITY` and `stop`. Each run gives up 0.8 of its count.

    Shorter runs count longer ones damped, in sixty-fourths. `START go` is one triple seen twice, so it counts
    2^0.5 = 1.42 as a pair and 1.42^0.3 = 1.11 as a single. `CITY END` counts 2, and 2^0.3 = 1.23 as a single.
    The singles are go 1.11, to 1, stop 1, CITY 2 and END 2.23: 7.34 in all, and each gives up 0.7.

        symbol  single                 pair                               triple
        go      0.41 / 7.34 = 0.056    (0.62 + 1.6 * 0.056) / 2.42 = 0.294  (1.2 + 1.6 * 0.294) / 3 = 0.557
        to      0.3 / 7.34 = 0.041     (0.2 + 1.6 * 0.041) / 2 = 0.133      (0.2 + 1.6 * 0.133) / 2 = 0.206
        CITY    1.3 / 7.34 = 0.177     0.2 + 0.8 * 0.177 = 0.342            0.2 + 0.8 * 0.342 = 0.473
        END     1.53 / 7.34 = 0.209    (1.2 + 0.8 * 0.209) / 2 = 0.684      0.2 + 0.8 * 0.684 = 0.747
    """
    model = model_of(TRIPS)
    memory, city = model.arrays().memory, FIRST_LABEL + model.inventory.label("city")
    symbols, chances = [START, START, symbol_of("go"), symbol_of("to"), city, END], []
    sums, context = single_sums(memory.counts, POOL), np.zeros(1, CONTEXT)[0]
    templates = Templates(memory.counts, memory.prices, POOL, sums, sums)
    for at in range(4):
        look_up_context(templates, *symbols[at : at + 2], context)
        chances.append(following(templates, context, alone(templates, symbols[at + 2], 0.0))[0])
    assert chances == pytest.approx([0.557, 0.206, 0.473, 0.747], abs=0.001)

    # Both cities were seen once, so a new one has the chance 2.1 / 2.6, and each of these half of the rest.
    rome = (1 - 0.77 + 0.77 * 2 * (0.5 / 2.6 / 2)) / 2
    memory.prices["new_word_scale"] = 1e-9  # The table leaves out the chance of a word as a new one.
    cost, steps = searched(model, ["go", "to", "rome"])
    assert [step.move for step in steps] == [MATCH, MATCH, PHRASE, FINISH]
    assert cost == pytest.approx(-math.log(math.prod(chances) * rome) - PRICES.label_bonus, abs=0.01)


def damped(count, power):
    return int(64 * count**power + 0.5) / 64


def runs_of(templates):
    """What follows two symbols, one symbol and none."""
    triples, pairs, singles = defaultdict(Counter), defaultdict(Counter), Counter()
    for template in templates:
        for before, previous, symbol in zip(template, template[1:], template[2:], strict=False):
            triples[before, previous][symbol] += 1
    for (_, previous), counts in triples.items():
        pairs[previous].update({symbol: damped(count, 0.5) for symbol, count in counts.items()})
    for counts in pairs.values():
        singles.update({symbol: damped(count, 0.3) for symbol, count in counts.items()})
    return triples, pairs, singles


def backed_off(counts, symbol, fallback, discount=PRICES.run_discount):
    if not counts:
        return fallback
    return (max(counts[symbol] - discount, 0) + discount * len(counts) * fallback) / counts.total()


class SlowTemplates:
    def __init__(self, templates, own, deletion):
        self.pool, self.own, self.deletion = runs_of(templates), runs_of(own), deletion
        self.skips = defaultdict(Counter)
        for template in templates:
            for previous, symbol in zip(template[1:], template[3:], strict=False):
                self.skips[previous][symbol] += 1

    def singly(self, symbol, as_new):
        pooled = backed_off(self.pool[2], symbol, as_new, PRICES.symbol_discount)
        fallback = (1 - PRICES.pool_share) * as_new + PRICES.pool_share * pooled
        return pooled, backed_off(self.own[2], symbol, fallback, PRICES.symbol_discount)

    def emit(self, context, symbol, as_new):
        """The cost of a symbol, directly or after a deletion, and the context that it leaves."""
        previous, (pooled, own) = context[1], self.singly(symbol, as_new)
        after_one = backed_off(self.pool[1][previous], symbol, pooled)
        after_two = backed_off(self.pool[0][context], symbol, after_one)
        chance = backed_off(self.own[1][previous], symbol, own * math.sqrt(after_one / pooled))
        chance = chance * math.sqrt(after_two / after_one) + 1e-4 * after_two
        cost = -math.log(backed_off(self.own[0][context], symbol, chance))
        share = self.skips[previous][symbol] / (self.skips[previous].total() + 1) * min(own / pooled, 1)
        if share and self.deletion - math.log(share) < cost:
            return self.deletion - math.log(share), (None, symbol)
        return cost, (previous, symbol)


def moves_of(model, words, templates, carriers):
    """Rows of (first, last, symbol or None, its chance as a new one, cost). Phrases are priced by kernels."""
    passage = passage_of(model, words)
    memory, arrays, anchors, *_ = model.arrays()
    utterance = hear(memory, arrays, anchors, passage, as_array([]), START)
    for at, (word, token) in enumerate(zip(words, utterance.tokens, strict=True)):
        yield at, at + 1, word, token["as_carrier"], 0.0
        share = token["background"] + 0.3 * carriers[word] / (carriers.total() + 1)
        yield at, at + 1, None, 0.0, memory.prices["insertion"] - math.log(share)
        facts, is_rare = arrays.facts[token["row"]], templates.singly(word, token["as_carrier"])[1] < 0.003
        for row, odds in zip(facts["near"], facts["near_odds"], strict=True):
            if is_rare and odds > 0:
                share = min(PRICES.substitution_share * token["background"] * odds, 0.3)
                yield at, at + 1, model.vocabulary.words[row], 1e-12, -math.log(share)
    costs, as_new = unpriced(len(memory.types), len(words)), 1e-3 * PRICES.label_share / len(memory.labels)
    for first, last, label, _, cost in known_phrases(
        memory, utterance, memory.labels["marked"] > 0
    ).phrases.tolist():
        yield first, last, label, as_new, cost - PRICES.label_bonus
    for label in model.inventory.label_numbers.values():
        kind = int(memory.labels[label]["type"])
        price_new_phrases(memory, utterance, costs, kind)
        wording = costs.wording[kind]
        for first, last in itertools.combinations(range(len(words) + 1), 2):
            inside = wording[last - 1, RUNNING] - wording[first, RUNNING]
            cost = (
                wording[first, OPEN]
                + inside
                + wording[last - 1, CLOSE]
                + costs.lengths[kind, last - first - 1]
            )
            yield first, last, label, as_new, cost - PRICES.label_bonus


def cheapest(templates, moves, count, at=0, context=("START", "START")):
    if at == count:
        return templates.emit(context, "END", 1e-3)[0]
    totals = []
    for first, last, symbol, as_new, cost in moves:
        if first == at:
            step, after = (0.0, context) if symbol is None else templates.emit(context, symbol, as_new)
            totals.append(cost + step + cheapest(templates, moves, count, last, after))
    return min(totals)


PARTS = ["go", "to", "the", "now", "[oslo](city)", "[new york](city)", "[red](colour)", "[now](colour)"]
sentences = st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map(" ".join)
inputs = st.lists(
    st.sampled_from(["go", "to", "the", "now", "oslo", "new", "york", "red", "walk", "lima"]),
    min_size=1,
    max_size=4,
)


@given(st.dictionaries(sentences, st.sampled_from("ab"), min_size=1, max_size=8), inputs)
def test_the_search_finds_the_cheapest_of_all_paths(intents, words):
    examples = {each["text"]: each for each in (example(*pair) for pair in intents.items())}
    model, intent = model_of(examples.values()), next(iter(examples.values()))["intents"][0]
    group, templates = model.inventory.group_numbers[intent], []
    for lesson in model.lessons.values():
        symbols = list(lesson.words)
        for first, last, label in reversed(lesson.spans):
            symbols[first:last] = [label]
        templates.append((["START", "START", *symbols, "END"], group in lesson.groups))
    carriers = Counter(word for each, _ in templates for word in each[2:-1] if isinstance(word, str))
    slow = SlowTemplates([each for each, _ in templates], [each for each, own in templates if own], 3.0)
    wanted = cheapest(slow, list(moves_of(model, words, slow, carriers)), len(words))
    assert searched(model, words, group)[0] == pytest.approx(wanted, abs=1e-4)
