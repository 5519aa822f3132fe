"""The numbers by which `guarded` judges a phrase and a mention. None names a word, a type or a language."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from reibun.bootstrap.contexts import unit
from reibun.bootstrap.corpus import Mentions
from reibun.bootstrap.evidence import Evidence, Measures, Values, centre_of_others
from reibun.jit import Bools, Doubles, Floats, Longs
from reibun.tokens import is_unspaced

_COMPARED = 1000
_RIDGE = 2.0
_FITS = (
    "before_2_lift",
    "after_2_lift",
    "topic",
    "before_list",
    "after_list",
    "meaning_list",
    "meaning_nearest",
)
_TELLING = ("meaning_{}_contrast", "meaning_{}", "use_{}_contrast", "topic_{}")
_TRAITS = ("length", "rarity", "name_likeness")
_OF_MENTIONS = (
    *(
        f"{side}_{kind}"
        for side in ("before", "after")
        for kind in ("0_lift", "2_lift", "0_habit", "0_monopoly")
    ),
    *("word_before", "word_after", "topic", "question_lift", "asked", "cuts_before", "cuts_after"),
)


def phrase_features(evidence: Evidence, is_seed: Bools) -> Measures:
    features: Measures = {name: evidence.mean(values) for name, values in evidence.measures.items()}
    firsts = np.cumsum(evidence.sizes) - evidence.sizes
    weaker = evidence.measures["weaker_lift"]
    features["best_lift"] = np.maximum.reduceat(weaker, firsts)
    features["fitting_share"] = evidence.mean(1.0 * (weaker > 0.5))
    features |= _of_words(evidence) | _of_form(evidence) | _of_spaces(evidence, is_seed)
    # What listed phrases measure, each held out in turn, says what to expect of a right one.
    for name in _FITS:
        usual = np.average(features[name], weights=evidence.say)
        features[f"{name}_shortfall"] = np.minimum(features[name] - usual, 0)
    for name in _TELLING:
        for group, weights in (("list", evidence.say), ("seeds", evidence.say * is_seed)):
            features[f"{name.format(group)}_odds"] = _log_odds(
                features[name.format(group)], weights, evidence.trust == 0
            )
    for name in _TRAITS:
        features[f"{name}_gap"] = np.abs(features[name] - features[name][is_seed].mean())
    seeds = is_seed.sum() - is_seed
    listed = (evidence.trust > 0).sum() - (evidence.trust > 0)
    features["growth"] = np.full(len(is_seed), np.log((evidence.trust > 0).sum() / is_seed.sum()))
    features["support"] = np.full(len(is_seed), np.log(min(evidence.weights.sum(), 300)))
    features["size"] = np.full(len(is_seed), np.log(min(len(evidence.contexts.corpus.starts), 10000)))
    return features | {"seeds": np.log1p(np.minimum(seeds, 100)), "listed": np.log1p(np.minimum(listed, 300))}


def mention_features(evidence: Evidence) -> tuple[Measures, Measures]:
    """Those of each mention, and those that all mentions of a phrase share."""
    size, words = len(evidence.sizes), _of_words(evidence)
    shared: Measures = {
        "rarity": words["rarity"],
        "length": words["length"],
        "listed": np.full(size, np.log(min(size, 300))),
    }
    for name in _FITS[:3]:
        shared[f"phrase_{name}"] = means = evidence.mean(evidence.measures[name])
        shared[f"list_{name}"] = np.full(size, np.average(means, weights=evidence.say))
    return {name: evidence.measures[name] for name in _OF_MENTIONS}, shared


def meanings(evidence: Evidence) -> Floats:
    return evidence.contexts.meanings(evidence.contexts.corpus.mentions(evidence.phrases, 1))


def _log_odds(values: Values, weights: Doubles, is_rival: Bools) -> Doubles:
    """Of being listed rather than a rival, if both are normal: a measure counts as far as it parts them."""
    rivals = np.append(values[is_rival], 0)
    standard = (values - rivals.mean()) / (rivals.std() + 0.02)
    apart = np.maximum((weights @ standard - weights * standard) / (weights.sum() - weights + 1), 0)
    odds: Doubles = np.arcsinh(apart * (standard - apart / 2))
    return odds


def _of_words(evidence: Evidence) -> Measures:
    contexts, corpus, lengths = evidence.contexts, evidence.contexts.corpus, evidence.phrases.length
    one_each = corpus.mentions(evidence.phrases, 1)
    phrase, positions = one_each.positions()
    words, first, last = corpus.words[positions], corpus.words[one_each.start], corpus.words[one_each.end - 1]

    def mean(values: Values) -> Doubles:
        return np.bincount(phrase, values) / lengths

    return {
        "count": np.log(np.minimum(evidence.counts, 50)),
        "once": 1.0 * (evidence.counts < 1.5),
        "hidden": evidence.hidden_share,
        "length": np.log(lengths),
        "rarity": mean(contexts.rarity[words]),
        "first_rarity": contexts.rarity[first],
        "last_rarity": contexts.rarity[last],
        "least_rarity": np.minimum.reduceat(contexts.rarity[words], np.cumsum(lengths) - lengths),
        "name_likeness": mean(1.0 * contexts.name_likeness[words]),
        "classed": mean(1.0 * (contexts.classes[words] > 0)),
        "sign_at_edge": 1.0 * (contexts.is_sign[first] | contexts.is_sign[last]),
        "unspaced": np.array([1.0 * is_unspaced(corpus.vocabulary[word]) for word in last.tolist()]),
    }


def _of_form(evidence: Evidence) -> Measures:
    """Whether a phrase holds together, and whether it is built like the listed ones."""
    contexts, corpus, counts = evidence.contexts, evidence.contexts.corpus, evidence.phrases.counts
    _, start, end = corpus.mentions(evidence.phrases, 1)
    is_long = end - start > 1
    phrases = [tuple(corpus.words[low:high].tolist()) for low, high in zip(start, end, strict=True)]
    classes = [tuple(contexts.classes[list(words)].tolist()) for words in phrases]
    listed = {words for words, trust in zip(phrases, evidence.trust, strict=True) if trust}
    first, last = corpus.words[start], corpus.words[end - 1]
    word_counts = np.diff(corpus.first_suffix)
    return {
        "needs_first": np.log(counts / corpus.find_spans(start + is_long, end).counts),
        "needs_last": np.log(counts / corpus.find_spans(start, end - is_long).counts),
        "owns_first": np.log(counts / word_counts[first]),
        "owns_last": np.log(counts / word_counts[last]),
        "opens_listed": np.array([1.0 * any(p[:k] in listed for k in range(1, len(p))) for p in phrases]),
        "closes_listed": np.array([1.0 * any(p[k:] in listed for k in range(1, len(p))) for p in phrases]),
        "same_first": _share(evidence, contexts.symbols[first].tolist()),
        "same_last": _share(evidence, contexts.symbols[last].tolist()),
        "same_length": _share(evidence, (end - start).tolist()),
        "same_classes": _share(evidence, [frozenset(kinds) for kinds in classes]),
        "same_shape": _share(evidence, [kinds if any(kinds) else () for kinds in classes]),
    }


def _share(evidence: Evidence, keys: Sequence[Hashable]) -> Doubles:
    """The root of the share of the other listed phrases that have the same key."""
    is_listed = evidence.trust > 0
    counts = Counter(key for key, listed in zip(keys, is_listed, strict=True) if listed)
    same = np.array([counts[key] for key in keys]) - is_listed
    shares: Doubles = np.sqrt(same / (is_listed.sum() - is_listed + 0.5))
    return shares


def _of_spaces(evidence: Evidence, is_seed: Bools) -> Measures:
    """Likeness to the list, to the seeds alone, and to the rivals: the phrases that aren't listed."""
    contexts = evidence.contexts
    features: Measures = {}
    phrase, start, end = contexts.corpus.mentions(evidence.phrases, 1)
    spaces = evidence.spaces | {
        "meaning": meanings(evidence),
        "first_word": contexts.meanings(Mentions(phrase, start, start + 1)),
        "last_word": contexts.meanings(Mentions(phrase, end - 1, end)),
    }
    for name, points in spaces.items():
        for group, weights in (("list", evidence.say), ("seeds", evidence.say * is_seed)):
            features[f"{name}_{group}"] = np.einsum("ij,ij->i", points, centre_of_others(points, weights))
    listed, rivals = (
        np.flatnonzero(evidence.trust)[:_COMPARED],
        np.flatnonzero(evidence.trust == 0)[:_COMPARED],
    )
    compared = np.concatenate([listed, rivals])
    usage = unit(np.hstack([spaces["before"], spaces["after"], 0.7 * spaces["topic"]]))
    near = {
        name: points @ points[compared].T for name, points in (("meaning", spaces["meaning"]), ("use", usage))
    }
    for name, points in (("meaning", spaces["meaning"]), ("use", spaces["before"] + spaces["after"])):
        for group, weights in (("list", evidence.trust), ("seeds", is_seed.astype(float))):
            features[f"{name}_{group}_contrast"] = _contrast(points, weights, compared)
    near["both"] = (near["meaning"] + near["use"]) / 2
    for name, likeness in near.items():
        likeness[compared, np.arange(len(compared))] = 0
        to_list, to_rivals = likeness[:, : len(listed)], likeness[:, len(listed) :]
        nearest = to_list.max(axis=1)
        features |= {
            f"{name}_nearest": nearest,
            f"{name}_nearest_seed": to_list[:, is_seed[listed]].max(axis=1),
            f"{name}_near": _mean_of_best(to_list, 4),
            f"{name}_rivals": _mean_of_best(to_rivals, 4),
            f"{name}_nearer_rivals": np.log1p((to_rivals > nearest[:, None]).sum(axis=1)),
        }
    return features


def _contrast(points: Floats, weights: Doubles, compared: Longs) -> Values:
    """How far each point is along the direction that best tells the weighted points from the others.

    It is a ridge regression, with each point left out of its own, in standard deviations of the rivals.
    Countries and cities are alike, but differ along such a direction.
    """
    known, targets = points[compared] - points[compared].mean(axis=0), weights - weights[compared].mean()
    centred = points - points[compared].mean(axis=0)
    inverse = np.linalg.inv(known.T @ known + _RIDGE * np.eye(points.shape[1], dtype=np.float32))
    steps = centred @ inverse
    fitted, leverage = steps @ (known.T @ targets[compared]), np.zeros(len(points))
    leverage[compared] = np.einsum("ij,ij->i", steps[compared], known)
    held_out = (fitted - leverage * targets) / (1 - leverage)
    contrast: Values = np.arcsinh(held_out / (np.sqrt(np.mean(held_out[compared] ** 2)) + 1e-6))
    return contrast


def _mean_of_best(likeness: Floats, count: int) -> Floats:
    means: Floats = np.sort(likeness, axis=1)[:, -count:].sum(axis=1) / max(min(count, likeness.shape[1]), 1)
    return means
