"""The network that tells what a negator means, from the utterances that hold one."""

from collections.abc import Iterator

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks import data
from benchmarks.data import Row
from benchmarks.weights.intents import as_network
from benchmarks.weights.projects import sampled, sketched
from reibun import Request
from reibun.fragment.denials import DENYING, denial_in
from reibun.fragment.model import Model
from reibun.fragment.negation import flag_negated
from reibun.fragment.network import UNITS, Network
from reibun.fragment.passages import passage_of
from reibun.fragment.reader import Reader
from reibun.fragment.scenes import Scene, Traits
from reibun.fragment.splitting import split
from reibun.fragment.stances import stances_of
from reibun.tokens import tokenize

SETS = ("snips", "clinc150", "massive_en", "massive_de", "massive_ja")
# The intents kept, their examples, the number of samples, and the utterances with a negator tried on each.
PROJECTS = [(None, 10, 1, 60), (None, 60, 1, 60), (None, 9999, 1, 100)]
DENIED_STATEMENT = 0.4
"""The weight of the likes of "the sink isn't blocked", which callers say less often than the sketches do."""

Trial = tuple[Traits, bool, float]
"""The traits of a stance, whether it is right, and its weight."""


def tried_on(model: Model, row: Row) -> Iterator[Trial]:
    tokens = tokenize(row["text"])
    reader, passage = Reader(model, tokens, Request(text=row["text"])), passage_of(tokens, model.finder)
    for verdict, _ in split(reader, passage, reader.read(passage)):
        flag_negated(reader, verdict)
        if denial := denial_in(reader, verdict):
            weight = 1.0 if row["intents"] or denial.is_wilful else DENIED_STATEMENT
            for stance in stances_of(reader, verdict, denial, Scene(reader, verdict, denial)):
                yield stance.traits, bool(stance.intents) and list(stance.intents) == row["intents"], weight


def trials() -> Iterator[Trial]:
    for name in data.followed(SETS, "Stances"):
        for model, _, unseen, tried, _ in sampled(name, PROJECTS):
            rows = [row for row in unseen if model.finder.find(tokenize(row["text"]).words)[1] & DENYING]
            yield from (trial for row in rows[:tried] for trial in tried_on(model, row))
    for model, sketch in sketched():
        refusals = [{"text": text, "intents": []} for text in sketch.strangers["ruled_out"]]
        for row in sketch.callers + sketch.roundabout + refusals:
            yield from tried_on(model, row)


def fit_stances() -> Network:
    network = MLPClassifier((UNITS,), alpha=4, solver="lbfgs", tol=1e-3, max_iter=2000, random_state=0)
    return as_network(network.fit(*map(np.array, zip(*trials(), strict=True))))
