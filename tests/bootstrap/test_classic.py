"""The published method, against the figures of its paper and against a slow, literal version."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.bootstrap import Corpus, advance, bootstrap, search, start
from reibun.bootstrap.alignment import LABEL, align, cell
from reibun.errors import InvalidDataError

PATTERN = "I'd like to go to <LOC> on Thursday"
FIGURE_3 = [
    [6, 4, 3, 2, 1, 1, 0, 0],
    [4, 5, 3, 2, 1, 1, 0, 0],
    [3, 3, 4, 2, 1, 1, 0, 0],
    [2, 2, 2, 3, 1, 1, 0, 0],
    [1, 1, 1, 1, 2, 1, 0, 0],
    [1, 1, 1, 1, 1, 1, 0, 0],
    [0, 0, 0, 0, 0, 0, 1, 0],
    [0, 0, 0, 0, 0, 0, 0, 0],
]


def aligned(pattern, utterance):
    """The matrix, the score and the candidates."""
    numbers, words = {"<LOC>": LABEL}, utterance.split()
    ref, tar = (
        np.array([numbers.setdefault(word, len(numbers)) for word in text.split()], np.int32)
        for text in (pattern, utterance)
    )
    best, spans = np.empty((len(tar) + 1, len(ref) + 1), np.int32), np.empty((len(ref), 2), np.int64)
    score, count = align(ref, tar, best, spans)
    matrix = [[cell(ref, tar, best, i, j) for j in range(len(ref))] for i in range(len(tar))]
    return matrix, score, [" ".join(words[first:last]) for first, last in spans[:count]]


def corrected(figure):
    """The figures overlook that each "to" also matches the other one, as equation 1 has it."""
    matrix = [list(row) for row in figure]
    matrix[2][4] += 1
    matrix[4][2] += 1
    return matrix


def test_the_cell_of_figure_2_and_equation_3_is_3():
    matrix, _, _ = aligned(PATTERN, "I'd like to go to Denver on Sunday")
    assert matrix[3][3:] == [3, 1, 1, 0, 0]


def test_figure_3_extracts_denver():
    matrix, score, candidates = aligned(PATTERN, "I'd like to go to Denver on Sunday")
    assert matrix == corrected(FIGURE_3)
    assert candidates == ["Denver"]
    assert score == pytest.approx(2 * 6 / ((8 - 1) + (8 - 1)))


def test_figure_4_extracts_both_words_of_new_york():
    matrix, score, candidates = aligned(PATTERN, "I'd like to go to New York on Sunday")
    assert matrix == corrected([*FIGURE_3[:6], *FIGURE_3[5:]])
    assert candidates == ["New York"]
    assert score == pytest.approx(2 * 6 / ((8 - 1) + (9 - 2)))


def texts(words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=6).map(" ".join)


@given(texts(["a", "b", "c", "<LOC>"]), texts(["a", "b", "c", "d"]))
def test_the_matrix_is_that_of_equations_1_and_2(pattern, utterance):
    matrix = np.array([[int(word == other) for other in pattern.split()] for word in utterance.split()])
    for i, j in reversed(list(np.ndindex(matrix.shape))):
        matrix[i, j] += max([0, *matrix[i + 1 : i + 2, j + 1 :].flat, *matrix[i + 1 :, j + 1 : j + 2].flat])
    assert aligned(pattern, utterance)[0] == matrix.tolist()


def pattern_of(line, entities):
    words, pattern, at = line.split(), [], 0
    while at < len(words):
        end = max((end for end in range(len(words) + 1) if " ".join(words[at:end]) in entities), default=0)
        pattern += ["<LOC>"] if at > 0 and 0 < end < len(words) else words[at : end or at + 1]
        at = end or at + 1
    return " ".join(pattern)


def literal_run(lines, seed, threshold):
    """Steps 1 to 5 of the paper, with every pattern aligned with every line in every round."""
    entities, patterns = {seed: 1.0}, set()
    while True:
        patterns |= {pattern for line in lines if "<LOC>" in (pattern := pattern_of(line, entities))}
        scores = defaultdict(lambda: defaultdict(list))
        for pattern in patterns:
            for line in lines:
                _, score, candidates = aligned(pattern, line)
                for candidate in candidates:
                    scores[candidate][pattern].append(score)
        final = {name: sum(map(np.mean, found.values())) / len(patterns) for name, found in scores.items()}
        new = {name: score for name, score in final.items() if score > threshold and name not in entities}
        if not new:
            return entities
        entities |= new


@given(st.lists(texts(list("abcde")), max_size=7))
def test_a_run_finds_what_aligning_everything_in_every_round_finds(lines):
    lines = ["b a c", *lines]
    run = bootstrap(lines, {"x": ["a"]}, method="classic", threshold=0.2137)
    found = {" ".join(entry.words): entry.score for entry in run.state.types["x"].entries}
    assert found == pytest.approx(literal_run(lines, "a", 0.2137))


def test_an_entity_at_either_end_makes_no_pattern():
    run = bootstrap(
        ["denver please", "oslo please", "to denver", "to oslo"], {"city": ["denver"]}, method="classic"
    )
    assert run.report.patterns == []
    assert run.report.entities == {"city": ["denver"]}


def test_a_candidate_of_one_round_makes_the_pattern_that_finds_the_next():
    lines = ["fly to denver today", "fly to Oslo today", "is oslo cold", "is new york cold"]
    run = bootstrap(lines, {"city": ["denver"]}, method="classic")
    assert [(one.phrase, one.round, one.score, one.count, one.patterns) for one in run.report.candidates] == [
        ("Oslo", 1, 1.0, 2, ("fly to <city> today",)),
        ("new york", 2, 0.5, 1, ("is <city> cold",)),
    ]


def test_a_round_without_new_patterns_aligns_nothing():
    corpus = Corpus(["fly to denver today", "fly to oslo today"])
    state = start(corpus, {"city": ["denver"]}, method="classic")
    state = advance(corpus, state, [search(corpus, state)])
    assert not state.done
    assert search(corpus, state) == {"city": []}


def test_a_corpus_too_large_for_all_pairs_is_refused():
    corpus = Corpus(" ".join(str((line + 1) * word % 997) for word in range(600)) for line in range(900))
    with pytest.raises(InvalidDataError, match="Use 'guarded'"):
        start(corpus, {"number": ["7"]}, method="classic")
