from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reibun.tokens import tokenize, words_of
from tests.core.bots import TABLES, bot
from tests.markup import intents

CASES = [
    ("tables", "cancel my reservation"),
    ("tables", "book a nice table for nine on thursday"),
    ("tables", "book table on friday"),
    ("tables", "um, find a thai, no, greek resturant"),
    ("tables", "book a table for two on monday, make that five"),
    ("tables", "when do you open and play purple rain"),
    ("tables", "play yellow no submarine"),
    ("tables", "put on let just it be"),
    ("trips", "book a flight in june instead of may"),
    ("rooms", "えーと、東京じゃなくて大阪の天気を教えて"),
]


@pytest.fixture(params=CASES, ids=lambda case: case[1])
def case(request):
    name, text = request.param
    return bot(name), bot(name).extract(text, explain=True)


def steps_of(match):
    return [step for piece in match.pieces for step in piece.steps]


def test_explaining_does_not_change_the_answer(case):
    extractor, result = case
    assert replace(result, matches=None) == extractor.extract(result.text)


@settings(max_examples=300)
@given(
    st.sampled_from(TABLES), st.integers(1, 6), st.sampled_from(["no", "wait", "just", "sorry", "no friday"])
)
def test_explaining_never_changes_the_answer_where_a_word_may_be_a_disfluency(stored, at, cue):
    words = stored["text"].split()
    text = " ".join([*words[:at], cue, *words[at:]])
    assert replace(bot("tables").extract(text, explain=True), matches=None) == bot("tables").extract(text)


def test_the_chosen_matches_are_the_answer(case):
    _, result = case
    chosen = [match for match in result.matches if match.chosen]
    assert [name for match in chosen for name in match.intents] == intents(result)
    assert sorted((mark.start, mark.end, mark.label) for match in chosen for mark in match.spans) == [
        (span.start, span.end, span.label) for span in result.spans
    ]


def test_pieces_quote_real_examples(case):
    extractor, result = case
    pieces = [piece for match in result.matches for piece in match.pieces if piece.example_id]
    assert pieces
    for piece in pieces:
        assert extractor.examples[piece.example_id].text == piece.example
        for step in piece.steps:
            assert set(words_of(step.example_text)) <= set(words_of(piece.example))


def test_steps_cover_each_word_of_each_request_once(case):
    _, result = case
    tokens = tokenize(result.text)
    steps = [step for match in result.matches if match.chosen for step in steps_of(match)]
    assert all(step.text == result.text[step.start : step.end] for step in steps)
    assert sorted(at for step in steps for at in range(*tokens.between(step.start, step.end))) == [
        at for intent in result.intents for at in range(*tokens.between(intent.start, intent.end))
    ]


def test_costs_add_up_and_no_runner_up_is_cheaper(case):
    _, result = case
    for match in result.matches:
        parts = [step.cost for step in steps_of(match)] + list(match.other_costs.values())
        assert match.cost == pytest.approx(sum(parts), abs=0.01)
        if match.chosen:
            chosen = match
        assert match.cost >= chosen.cost - 0.01


def test_a_declined_input_shows_what_was_tried():
    result = bot("tables").extract("who won the world cup", explain=True)
    assert result.matches
    assert not any(match.chosen for match in result.matches)
