"""The weights that divide an utterance into requests, from single ones and from joined pairs."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks import data
from benchmarks.weights.losses import list_loss
from benchmarks.weights.projects import sampled
from reibun import Request
from reibun.fragment.joints import Cut, possible_cuts
from reibun.fragment.model import Model
from reibun.fragment.passages import passage_of
from reibun.fragment.polls import Polls, glance_traits, poll_traits
from reibun.fragment.reader import Reader
from reibun.fragment.splitting import cut_traits, request_traits
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import CUT_WEIGHTS
from reibun.jit import Doubles
from reibun.tokens import tokenize

SETS = ("snips", "atis", "clinc150", "massive_en", "massive_de", "massive_ja")
# The intents kept, their examples, the number of samples, and the single requests tried on each.
PROJECTS = [(4, 5, 6, 100), (8, 8, 6, 150), (8, 60, 2, 300), (None, 10, 1, 1000), (None, 9999, 1, 1500)]
JOINERS = {
    "en": (" and ", " and ", " and ", " and then ", " and also ", ", ", ", ", " ", " "),
    "de": (" und ", " und ", " und dann ", ", ", " "),
    "ja": ("それから", "、それと", "。", "、", ""),
}
JOINED_SHARE, ASSUMED_SHARE = 0.4, 0.15
"""Pairs for each single request: in the fit, and in use."""
PRIOR_ODDS = np.log(JOINED_SHARE / ASSUMED_SHARE)
MOST_CUTS = 4


class Case(NamedTuple):
    polls: Polls
    whole: Verdict
    cuts: list[Cut]
    edge: range
    """The characters at which a second request may be said to start. Empty for a single one."""

    def is_edge(self, cut: Cut) -> bool:
        return self.polls.passage.tokens.starts[cut.last] in self.edge


def case_of(model: Model, text: str, edge: range) -> Case:
    tokens = tokenize(text)
    reader, passage = Reader(model, tokens, Request(text=text)), passage_of(tokens, model.finder)
    whole = reader.read(passage)
    return Case(Polls(reader, passage), whole, possible_cuts(reader, passage, whole)[:MOST_CUTS], edge)


def divisions(case: Case) -> tuple[Doubles, list[bool]] | None:
    """The summed traits of each way to divide a text, and whether it is right."""
    polls, whole, cuts, edge = case
    reader = polls.reader
    of_whole, of_cut = np.array(request_traits(reader, whole)), np.array(cut_traits(reader, Cut(0, 0)))
    rows, right = [np.concatenate([of_whole, 0 * of_whole, 0 * of_cut])], [not edge]
    for chosen in (each for count in range(len(cuts)) for each in itertools.combinations(cuts, count + 1)):
        bounds = zip(
            [0, *(cut.last for cut in chosen)],
            [*(cut.first for cut in chosen), len(polls.passage.words)],
            strict=True,
        )
        parts = [polls.with_vote(*each) for each in bounds]
        if all(parts):
            of_parts = np.sum([request_traits(reader, reader.read(part)) for part in parts], axis=0)
            of_cuts = np.sum([cut_traits(reader, cut) for cut in chosen], axis=0)
            rows.append(np.concatenate([0 * of_whole, of_parts, of_cuts]))
            right.append(len(chosen) == 1 and case.is_edge(chosen[0]))
    return (np.array(rows), right) if len(rows) > 1 and any(right) else None


def cases() -> Iterator[Case]:
    for name in data.followed(SETS, "Cuts"):
        for model, kept, unseen, tried, chance in sampled(name, PROJECTS):
            texts = [row["text"] for row in unseen if row["intents"][0] in kept][:tried]
            yield from (case_of(model, text, range(0)) for text in texts)
            for _ in range(int(JOINED_SHARE * len(texts))):
                first, joiner = chance.choice(texts), chance.choice(JOINERS[data.language_of(name)])
                edge = range(len(first), len(first + joiner) + 1)
                yield case_of(model, first + joiner + chance.choice(texts), edge)


def fit_cuts() -> list[Doubles]:
    """Those of the whole, of each part, of each cut, and of a cut's promise at a glance and with votes."""
    lists, glances, promises, is_edge = [], [], [], []
    for case in cases():
        lists += filter(None, [divisions(case)])
        for cut in case.cuts:
            glances.append(glance_traits(case.polls.reader, case.polls.passage, case.whole, cut))
            promises.append(glances[-1] + poll_traits(case.polls, case.whole, cut))
            is_edge.append(case.is_edge(cut))
    return [*fit_divisions(lists), fit_gate(glances, is_edge), fit_gate(promises, is_edge)]


def fit_gate(traits: list[tuple[float, ...]], is_edge: list[bool]) -> Doubles:
    weights = LogisticRegression(fit_intercept=False, max_iter=1000).fit(traits, is_edge).coef_[0]
    weights[0] -= PRIOR_ODDS
    return weights


def fit_divisions(lists: list[tuple[Doubles, list[bool]]]) -> list[Doubles]:
    traits, is_right = (np.concatenate(column).astype(float) for column in zip(*lists, strict=True))
    sizes = np.array([len(right) for _, right in lists])
    count = (traits.shape[1] - len(CUT_WEIGHTS)) // 2
    # The cost of the words has one weight, so that a long utterance is cut no more readily than a short one.
    traits[:, 0], traits[:, count] = traits[:, 0] + traits[:, count], 0

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        summed, slopes = list_loss(traits @ weights, is_right, sizes)
        return summed + weights @ weights, traits.T @ slopes + 2 * weights

    weights = minimize(loss, np.zeros(traits.shape[1]), jac=True, method="L-BFGS-B").x
    weights[count] = weights[0]
    weights[2 * count] += PRIOR_ODDS
    return np.split(weights, [count, 2 * count])
