import pytest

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
    assert torn.spans[0].confidence < 0.75 * sure.spans[0].confidence
    assert torn.intents[0].confidence == pytest.approx(sure.intents[0].confidence, abs=0.05)


@pytest.mark.parametrize("scores", [[-1e300, -1e308], [1e308, -1e308], [None, -2.0], [-5000, -5001]])
def test_extreme_or_missing_scores_do_no_harm(scores):
    result = heard("i want greek food", "", scores=scores)
    assert said(result) == [("cuisine", "greek")]
    assert 0 < result.spans[0].confidence <= 1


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
