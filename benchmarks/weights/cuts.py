"""The weights that divide an utterance into requests, from single ones and from joined pairs."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize

from benchmarks import data
from benchmarks.weights.projects import sampled
from reibun import Request
from reibun.fragment.joints import Cut, possible_cuts
from reibun.fragment.model import Model
from reibun.fragment.passages import passage_of
from reibun.fragment.reader import Reader
from reibun.fragment.splitting import cut_traits, part_with_vote, request_traits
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
MOST_CUTS = 4


def divisions(model: Model, text: str, edge: range | None) -> tuple[Doubles, list[bool]] | None:
    """The summed traits of each way to divide a text, and whether its only cut is within `edge`."""
    tokens = tokenize(text)
    reader, passage = Reader(model, tokens, Request(text=text)), passage_of(tokens, model.finder)
    whole = reader.read(passage)
    cuts = possible_cuts(reader, passage, whole)[:MOST_CUTS]
    of_whole, of_cut = np.array(request_traits(reader, whole)), np.array(cut_traits(reader, Cut(0, 0)))
    rows, right = [np.concatenate([of_whole, 0 * of_whole, 0 * of_cut])], [edge is None]
    for chosen in (each for count in range(len(cuts)) for each in itertools.combinations(cuts, count + 1)):
        bounds = zip(
            [0, *(cut.last for cut in chosen)],
            [*(cut.first for cut in chosen), len(tokens.words)],
            strict=True,
        )
        parts = [part_with_vote(reader, passage, *each) for each in bounds]
        if all(parts):
            of_parts = np.sum([request_traits(reader, reader.read(part)) for part in parts], axis=0)
            of_cuts = np.sum([cut_traits(reader, cut) for cut in chosen], axis=0)
            rows.append(np.concatenate([0 * of_whole, of_parts, of_cuts]))
            right.append(len(chosen) == 1 and tokens.starts[chosen[0].last] in (edge or ()))
    return (np.array(rows), right) if len(rows) > 1 and any(right) else None


def trials() -> Iterator[tuple[Doubles, list[bool]]]:
    for name in data.followed(SETS, "Cuts"):
        for model, kept, unseen, tried, chance in sampled(name, PROJECTS):
            texts = [row["text"] for row in unseen if row["intents"][0] in kept][:tried]
            cases: list[tuple[str, range | None]] = [(text, None) for text in texts]
            for _ in range(int(JOINED_SHARE * len(texts))):
                first, joiner = chance.choice(texts), chance.choice(JOINERS[data.language_of(name)])
                edge = range(len(first), len(first + joiner) + 1)
                cases.append((first + joiner + chance.choice(texts), edge))
            yield from filter(None, (divisions(model, *case) for case in cases))


def fit_cuts() -> list[Doubles]:
    """Those of the whole, of each part and of each cut."""
    lists = list(trials())
    traits, is_right = (np.concatenate(column).astype(float) for column in zip(*lists, strict=True))
    sizes = [len(right) for _, right in lists]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(lists)), sizes)
    count = (traits.shape[1] - len(CUT_WEIGHTS)) // 2
    # The cost of the words has one weight, so that a long utterance is cut no more readily than a short one.
    traits[:, 0], traits[:, count] = traits[:, 0] + traits[:, count], 0

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        costs = traits @ weights
        odds = np.exp(np.minimum.reduceat(costs, starts)[owner] - costs)
        whole, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts) + 1e-300
        slope = traits.T @ (odds * is_right / right[owner] - odds / whole[owner])
        return np.log(whole / right).sum() + weights @ weights, slope + 2 * weights

    weights = minimize(loss, np.zeros(traits.shape[1]), jac=True, method="L-BFGS-B").x
    weights[count] = weights[0]
    weights[2 * count] += np.log(JOINED_SHARE / ASSUMED_SHARE)
    return np.split(weights, [count, 2 * count])
