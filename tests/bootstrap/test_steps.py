"""What both methods promise to the jobs that run them."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.bootstrap import Corpus, Report, State, advance, bootstrap, keep_phrases, label, search, start
from reibun.errors import InvalidDataError
from reibun.examples import as_example
from tests.bootstrap.logs import FLIGHTS, SEEDS

both_methods = pytest.mark.parametrize("method", ["guarded", "classic"])


def stored(value):
    return json.loads(json.dumps(value, sort_keys=True))


@both_methods
@pytest.mark.parametrize("shards", [2, 7, 150])
def test_stored_shards_in_any_order_give_the_outcome_of_one_process(method, shards):
    lines = FLIGHTS[:60]
    corpus = Corpus(lines)
    state = start(corpus, SEEDS, method=method)
    while not state.done:
        findings = [stored(search(corpus, state, shard, shards)) for shard in reversed(range(shards))]
        state = State.model_validate(stored(advance(corpus, state, findings).model_dump(mode="json")))
    assert any(state.sizes.values())
    assert state == bootstrap(lines, SEEDS, method=method).state


@both_methods
def test_the_order_of_the_lines_changes_no_list(method):
    shuffled = random.Random(0).sample(FLIGHTS, len(FLIGHTS))
    assert bootstrap(shuffled, SEEDS, method=method).state == bootstrap(FLIGHTS, SEEDS, method=method).state


@both_methods
def test_a_candidate_comes_with_its_evidence(method):
    report = bootstrap(FLIGHTS, SEEDS, method=method).report
    chicago = next(candidate for candidate in report.candidates if candidate.phrase == "chicago")
    assert 0 < chicago.score <= 1 <= chicago.round
    assert chicago.count == sum(line.count("chicago") for line in FLIGHTS)
    assert len(chicago.samples) == len(chicago.patterns) == 3
    assert all("chicago" in sample for sample in chicago.samples)
    assert set(chicago.patterns) <= {pattern.pattern for pattern in report.patterns}
    assert Report.model_validate(stored(report.model_dump(mode="json"))) == report


@both_methods
def test_a_rejected_phrase_is_never_listed(method):
    run = bootstrap(FLIGHTS, SEEDS, rejected={"city": ["Chicago"]}, method=method)
    assert "chicago" not in run.report.entities["city"]


def test_each_line_gives_a_partly_labelled_example_on_its_own_offsets():
    odd = ("🙂  Fly from ＤＥＮＶＥＲ to Boston", ["city"])
    run = bootstrap([odd, "hello", *FLIGHTS, "hello"], SEEDS)
    examples = list(run.labelled())
    assert len(examples) == len(FLIGHTS) + 3
    assert examples[0] == {
        "text": odd[0],
        "spans": [{"start": 12, "end": 18, "label": "city"}, {"start": 22, "end": 28, "label": "city"}],
        "annotated": ["city", "day"],
        "expected": ["city"],
    }
    assert examples[-1] == {"text": "hello", "spans": [], "annotated": ["city", "day"]}
    assert all(as_example(example).intents is None for example in examples)
    assert list(label(run.corpus, run.state, range(5, 9))) == examples[5:9]


def test_spans_of_phrases_that_were_not_chosen_can_be_removed():
    first = next(bootstrap(["fly from Denver to chicago", *FLIGHTS], SEEDS).labelled())
    (kept,) = keep_phrases([first], {"city": ["denver"]})
    assert (len(first["spans"]), kept["spans"]) == (2, first["spans"][:1])


def test_progress_is_told_before_the_first_round_and_after_each():
    seen = []
    run = bootstrap(FLIGHTS, SEEDS, progress=seen.append)
    assert [state.round for state in seen] == list(range(run.report.rounds + 1))


@pytest.mark.parametrize(
    ("lines", "seeds", "options", "message"),
    [
        ([], SEEDS, {}, "The corpus is empty"),
        (["", "  "], SEEDS, {}, "The corpus is empty"),
        (FLIGHTS, {}, {}, "There are no seeds"),
        (FLIGHTS, {"city": []}, {}, "'city' has no seeds"),
        (FLIGHTS, {"city": "denver"}, {}, "Give a list of phrases"),
        (
            FLIGHTS,
            {"city": ["Denver"], "name": ["denver"]},
            {},
            "'denver' is a seed of both 'city' and 'name'",
        ),
        (FLIGHTS, {"city": ["atlantis"]}, {}, r"No seed of 'city' occurs in the corpus \('atlantis'\)"),
        (FLIGHTS, SEEDS, {"method": "best"}, "guarded, classic"),
        (FLIGHTS, SEEDS, {"threshold": 0.3}, "Only the method 'classic'"),
        (FLIGHTS, SEEDS, {"method": "classic", "threshold": 30}, "between 0 and 1"),
    ],
)
def test_bad_input_is_explained(lines, seeds, options, message):
    with pytest.raises(InvalidDataError, match=message):
        bootstrap(lines, seeds, **options)


def test_seeds_that_never_occur_are_noted_and_stay_listed():
    run = bootstrap(FLIGHTS, {"city": ["denver", "Atlantis"], "meal": ["brunch"]})
    assert "never occur in the corpus, and so teach nothing: 'Atlantis'" in run.report.notes[0]
    assert "No seed of 'meal'" in run.report.notes[1]
    assert run.report.entities["city"][:2] == ["denver", "Atlantis"]
    assert run.report.entities["meal"] == ["brunch"]


WORDS = st.lists(st.sampled_from(["to", "oslo", "7", "東", "京", "?", "may"]), max_size=5).map(" ".join)


@pytest.mark.filterwarnings("error")
@both_methods
@given(lines=st.lists(WORDS, max_size=6))
def test_any_tiny_corpus_gets_spans_that_are_listed_and_do_not_overlap(method, lines):
    run = bootstrap(["oslo", *lines], {"city": ["oslo"], "month": ["may"]}, method=method)
    examples = list(run.labelled())
    assert examples == list(keep_phrases(examples, run.report.entities))
    for example in examples:
        edges = [edge for span in example["spans"] for edge in (span["start"], span["end"])]
        assert edges == sorted(edges)


@given(st.lists(WORDS, max_size=8), WORDS.filter(bool))
def test_the_index_finds_every_occurrence_of_a_phrase(lines, phrase):
    distinct, wanted = {"to", *lines}, tuple(phrase.split())
    corpus = Corpus(["to", *lines])
    found = corpus.mentions(corpus.find([wanted]))
    assert all(corpus.words_at(start, len(wanted)) == wanted for start in found.start)
    assert len(set(found.start)) == sum(
        tuple(words[at : at + len(wanted)]) == wanted
        for words in map(str.split, distinct)
        for at in range(len(words))
    )
