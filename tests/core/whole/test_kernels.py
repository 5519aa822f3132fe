from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reibun.distance import WordDistance
from reibun.examples import as_example, settle
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus
from reibun.tokens import tokenize
from reibun.whole.lanes import lanes_of
from reibun.whole.recurrence import UNIT, Sentences, fill_table
from reibun.whole.search import JOIN, Search
from reibun.whole.store import Store
from tests.markup import example

THESAURUS = Thesaurus.from_tree(
    {"time": {"weekday": ["monday", "friday"], "month": ["may"]}, "place": ["room", "main hall"]}
)
WORDS = ["monday", "friday", "may", "room", "main", "hall", "movie", "film", "book", "on", "zqx"]


def prepared(examples, text, listed=(), **options):
    distance = WordDistance(THESAURUS, Settings(**options))
    settled = settle(map(as_example, examples))
    store = Store(settled, distance, segmented=False)
    store.add(reversed(settled.values()))
    shelf = store.shelf
    said, phrases = store.read(tokenize(text), listed)
    search = Search(shelf, store.vocabulary, said, phrases, distance.settings)

    def slow(sentence, first=0, last=None):
        return slow_distance(
            said.words, first, len(said.words) if last is None else last, sentence, phrases, distance
        )

    return search, shelf, slow, len(said.words)


def sentences_on(shelf):
    return list(map(shelf.sentence, range(len(shelf))))


def thousandths(value):
    return round(value * 1000)


def slow_distance(said, first, last, sentence, listed, distance):
    stored = sentence.wording.words
    table = {(first, 0): 0}
    for i in range(first, last + 1):
        for j in range(len(stored) + 1):
            moves = [
                (i, j, 0),
                (i - 1, j, distance.settings.insertion),
                (i, j - 1, distance.settings.deletion),
            ]
            if i and j:
                moves.append((i - 1, j - 1, distance.between_words(said[i - 1], stored[j - 1])))
            moves += [
                (phrase.first, span.first, 1.0)
                for phrase in listed
                for span in sentence.phrases
                if (phrase.last, span.last, phrase.label) == (i, j, span.label)
            ]
            table[i, j] = min(table[a, b] + thousandths(cost) for a, b, cost in moves if (a, b) in table)
    return table[last, len(stored)]


def test_the_table_is_the_one_worked_by_hand():
    search, shelf, *_ = prepared([example("book on monday", "book")], "zqx book friday")
    table = np.empty((4, 4), np.int64)
    fill_table(shelf.arrays(), 0, search._query, table)
    # Deletion 3, insertion 5, an unknown word 4, and 1.5 from one weekday to another.
    assert (table / UNIT).tolist() == [
        #   book  on  monday
        [0, 3, 6, 9],
        [5, 4, 7, 10],  # zqx
        [10, 5, 8, 11],  # book
        [15, 10, 9, 9.5],  # friday
    ]
    (link,) = search.ranking(0, 3, shelf.biases(None, ()), 1, per_word=True)
    # Inserting "zqx" and deleting "on" would cost the same, and pairs win a tie.
    assert [(each.move, each.cost) for each in link.pairings] == [
        ("substitute", cost) for cost in (4, 4, 1.5)
    ]


def runs(longest):
    return st.lists(st.sampled_from(WORDS), min_size=1, max_size=longest).map(" ".join)


marked_runs = st.builds("[{}]({})".format, runs(2), st.sampled_from(["from:a", "to:a", "b"]))
corpora = st.lists(
    st.lists(runs(2) | marked_runs, min_size=1, max_size=3).map(" ".join).map(example),
    min_size=1,
    max_size=10,
)
penalties = st.fixed_dictionaries(
    dict.fromkeys(
        ("deletion", "insertion", "unknown_distance", "threshold"), st.sampled_from([3, 5, 4, 0, 1, 9.5])
    )
)


@st.composite
def inputs(draw):
    text = draw(runs(7))
    count = len(text.split())
    ranges = st.tuples(st.integers(0, count - 1), st.integers(1, 3), st.sampled_from("ab"))
    listed = draw(st.lists(ranges, max_size=3))
    return text, [(first, min(first + length, count), entity) for first, length, entity in listed]


@settings(max_examples=200)
@given(corpora, inputs(), penalties, st.sampled_from([(), ("b",)]))
def test_pruning_finds_what_the_exhaustive_dp_finds(examples, utterance, options, expected):
    search, shelf, slow, count = prepared(examples, *utterance, **options)
    biases = shelf.biases(None, expected)
    scores = sorted(
        (Fraction(slow(each) + thousandths(bias / UNIT), len(each.wording.words)), each.example.id, place)
        for place, (each, bias) in enumerate(zip(sentences_on(shelf), biases.tolist(), strict=True))
    )
    ranked = [shelf.sentence(place) for *_, place in scores]
    links = search.ranking(0, count, biases, 3, per_word=True)
    assert [link.sentence for link in links] == ranked[:3]
    for link in links:
        assert thousandths(link.distance) == slow(link.sentence)
        assert thousandths(sum(each.cost for each in link.pairings)) == slow(link.sentence)
    within = [
        each for each in ranked if slow(each) <= thousandths(options["threshold"]) * len(each.wording.words)
    ]
    assert [link.sentence for link in search.best(biases, chained=False)] == within[:1]


@settings(max_examples=200)
@given(corpora, inputs(), penalties)
def test_the_chain_is_the_one_that_trying_every_start_finds(examples, utterance, options):
    search, shelf, slow, count = prepared(examples, *utterance, **options)
    best = [(0, [])]
    for last in range(1, count + 1):
        cost, chain = best[-1][0] + thousandths(options["insertion"]), best[-1][1]
        for sentence in sorted(sentences_on(shelf), key=lambda each: each.example.id):
            first = min(reversed(range(last)), key=lambda first: best[first][0] + slow(sentence, first, last))
            distance = slow(sentence, first, last)
            total = best[first][0] + thousandths(JOIN) + distance
            if total < cost and distance <= thousandths(options["threshold"]) * len(sentence.wording.words):
                cost, chain = total, [*best[first][1], (first, last, sentence.example.id, distance)]
        best.append((cost, chain))
    links = search.best(shelf.biases(None, ()), chained=True)
    found = [(link.first, link.last, link.sentence.example.id, thousandths(link.distance)) for link in links]
    assert found == best[-1][1]


@given(corpora, inputs(), st.sampled_from([0.001, 3.337, 1000]), st.sampled_from([(), ("b",)]))
def test_rounded_bounds_never_change_a_chain(examples, utterance, penalty, expected):
    search, shelf, _, _ = prepared(examples, *utterance, deletion=penalty, insertion=1000 - penalty)
    biases, lanes = shelf.biases(None, expected), shelf.lanes()
    pruned = search.best(biases, chained=True)
    words, word_starts, spans, span_starts, ranks = shelf.arrays()
    first = Sentences(
        words[: word_starts[1]], word_starts[:2], spans[: span_starts[1]], span_starts[:2], ranks
    )
    assert len(lanes.sentences) == len(shelf)
    shelf.lanes = lambda: lanes_of(first)  # All the others count as added since, and get the exact DP.
    assert search.best(biases, chained=True) == pruned
