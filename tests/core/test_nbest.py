import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reibun import Extractor, InvalidRequestError
from tests.core.bots import TABLES, bot, many_trips, said
from tests.markup import example, intents


def heard(*texts, scores=None):
    scores = scores or [None] * len(texts)
    return bot("tables").extract(
        nbest=[{"text": text, "score": score} for text, score in zip(texts, scores, strict=True)]
    )


@pytest.mark.parametrize("text", ["find a greek restaurant", "cancel my reservation", ""])
def test_one_hypothesis_is_like_plain_text(text):
    assert heard(text) == heard(text, text) == bot("tables").extract(text)


def test_a_hypothesis_that_makes_sense_beats_a_first_that_does_not():
    result = heard("fined attire rest rant", "find a thai restaurant", "find the thai restaurant")
    assert (intents(result), said(result)) == (["find"], [("cuisine", "thai")])
    assert result.text[result.spans[0].start : result.spans[0].end] == "thai"


def test_a_far_better_score_wins():
    assert (
        heard("i want greek food", "i want thai food", "want thai food", scores=[-1, -30, -31]).text
        == "i want greek food"
    )


def test_disagreement_lowers_the_confidence_of_the_span_alone():
    sure, torn = heard("i want greek food"), heard("i want greek food", "i want thai food", scores=[-1, -1])
    assert torn.spans[0].confidence < 0.8 * sure.spans[0].confidence
    assert torn.intents[0].confidence == pytest.approx(sure.intents[0].confidence, abs=0.05)


@pytest.mark.parametrize("scores", [[-1e300, -1e308], [1e308, -1e308], [None, -2.0], [-5000, -5001]])
def test_extreme_or_missing_scores_do_no_harm(scores):
    result = heard("i want greek food", "", scores=scores)
    assert said(result) == [("cuisine", "greek")]
    assert 0 < result.spans[0].confidence <= 1


def test_probabilities_count_as_their_logarithms():
    texts, probabilities = ("i want greek food", "i want thai food", "i want food"), (0.7, 0.2, 0.1)
    assert heard(*texts, scores=probabilities) == heard(*texts, scores=list(map(math.log, probabilities)))


def test_a_probability_for_the_first_hypothesis_alone_makes_it_win():
    result = heard("i want greek food", "i want thai food", "want thai food", scores=[0.9, 0, 0])
    assert said(result) == [("cuisine", "greek")]


def test_scores_count_whatever_the_order_of_the_list():
    texts, scores = ["i want greek food", "i want thai food", "i want food"], [-1, -2, -4]
    assert heard(*texts, scores=scores) == heard(*texts[::-1], scores=scores[::-1])


def test_what_all_hypotheses_agree_on_keeps_its_confidence():
    texts = "find a greek restaurant", "find the greek restaurant", "find uh greek restaurant"
    alone = [heard(text).spans[0].confidence for text in texts]
    assert min(alone) <= heard(*texts).spans[0].confidence <= max(alone)


@pytest.mark.parametrize("scores", [[-1, -1.2], [0.6, 0.5], None])
@pytest.mark.parametrize(
    "texts",
    [
        ("don't cancel my reservation", "cancel my reservation"),
        ("i don't want thai food", "i want thai food"),
    ],
)
def test_a_negator_in_the_best_hypothesis_survives_a_close_and_more_usual_rival(texts, scores):
    assert heard(*texts, scores=scores).text == texts[0]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.lists(
                st.sampled_from(["find", "thai", "greek", "food", "don't", "cancel", "two", "?"]), max_size=5
            ),
            st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_list_gives_one_of_its_texts_with_that_texts_meaning(hypotheses):
    texts = [" ".join(words) for words, _ in hypotheses]
    result = heard(*texts, scores=[score for _, score in hypotheses])
    plain = bot("tables").extract(result.text)
    assert result.text in texts
    assert (intents(result), said(result)) == (intents(plain), said(plain))
    assert all(0 <= item.confidence <= 1 for item in (*result.intents, *result.spans))


@pytest.mark.parametrize("count", [0, 51])
def test_no_hypotheses_or_too_many_are_refused(count):
    with pytest.raises(InvalidRequestError, match="nbest"):
        heard(*["yes"] * count)


def test_an_answer_to_the_question_beats_a_hypothesis_that_is_only_a_little_likelier():
    nbest = [{"text": "cancel it", "score": -1.0}, {"text": "thai", "score": -2.0}]
    assert said(bot("tables").extract(nbest=nbest, expected=["cuisine"])) == [("cuisine", "thai")]


GOODBYE_OR_YES = [{"text": "goodbye", "score": -1.0}, {"text": "yes", "score": -1.5}]


def replies(intent, *texts):
    return [example(text, intent, expected=["rating"]) for text in texts]


AGREEING = replies("confirm", "yes i will", "yes of course", "why not", "gladly", "certainly", "fine", "okay")
LEAVING = [example(text, "leave") for text in ("goodbye", "bye for now", "see you", "bye bye", "so long")]


@pytest.mark.parametrize(("expected", "intent"), [(None, "leave"), (["rating"], "confirm")])
def test_what_the_examples_say_after_a_question_settles_a_close_call(expected, intent):
    extractor = Extractor(TABLES + AGREEING + LEAVING)
    assert intents(extractor.extract(nbest=GOODBYE_OR_YES, expected=expected)) == [intent]


def test_edits_to_a_large_project_change_what_is_likely_after_a_question():
    extractor = Extractor(many_trips() + LEAVING + [example("yes", "confirm")])

    def answer():
        return intents(extractor.extract(nbest=GOODBYE_OR_YES, expected=["rating"]))

    assert answer() == ["leave"]
    added = [extractor.add(each) for each in AGREEING]
    assert answer() == ["confirm"]
    for each in added:
        extractor.remove(each.id)
    assert answer() == ["leave"]


def test_a_project_without_examples_takes_the_first_hypothesis():
    assert Extractor([]).extract(nbest=GOODBYE_OR_YES).text == "goodbye"
