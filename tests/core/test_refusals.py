"""Input that has the words of a request and isn't one."""

import pytest

from reibun import Extractor
from tests.markup import corpus, example, intents, marked

HOME = corpus(
    go=["go to the [kitchen](room)", "go to the [hall](room)", "move to the [study](room)"],
    refund=["i want a refund", "can i get my money back", "refund my order"],
    reset=["reset my password", "i need to reset the password", "password reset please"],
    order=[
        "a [latte](drink) with [sugar](extra)",
        "a [mocha](drink) with [cream](extra)",
        "one [tea](drink)",
    ],
    book=["book me in on [monday](day)", "can i come on [friday](day)", "book a slot [tomorrow](day)"],
)
DEVICES = corpus(
    works=["it works now", "the printer is working", "the screen is fine"],
    broken=["it doesn't work", "the router is not working", "the mouse is broken"],
)
DOORS = corpus(
    lock=["lock the [garage](door)", "please lock the [gate](door)", "lock it"],
    unlock=["unlock the [shed](door)", "please unlock the [gate](door)", "unlock it"],
)
APPLIANCES = corpus(
    on=["[電気](device)をつけて", "[テレビ](device)をつけてください", "[暖房](device)つけて"],
    weather=["天気予報を教えて", "明日の天気は", "天気予報をお願いします"],
)


@pytest.fixture(scope="module")
def home():
    return Extractor(HOME)


@pytest.mark.parametrize(
    "text",
    [
        "don't go to the kitchen",
        "don't reset my password",
        "i don't want to reset my password",
        "do not go to the kitchen",
        "go to the hall, no wait, don't",
        "go to the hall, no, don't do that",
        "no refund thanks",
        "i want no refund",
        "refund my order, actually no, don't",
        "i'd rather not reset my password",
        "don't go and refund my order",
        "don't bother with a refund",
        "i never asked you to reset my password",
        "stop resetting my password",
        "no need to go to the hall",
        "do not under any circumstances reset my password",
    ],
)
def test_a_request_that_is_ruled_out_gets_no_intent(home, text):
    assert intents(home.extract(text)) == []


@pytest.mark.parametrize("text", ["テレビはつけないで", "天気予報はいらない"])
def test_a_request_that_is_ruled_out_in_japanese_gets_no_intent(text):
    assert intents(Extractor(APPLIANCES, language="ja").extract(text)) == []


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("no reset my password", "reset"),
        ("no i want a refund", "refund"),
        ("still no refund", "refund"),
        ("i can't remember my password", "reset"),
        ("the mug isn't what i chose so i want a refund", "refund"),
        ("i can't get in, reset my password", "reset"),
        ("don't argue just refund my order", "refund"),
    ],
)
def test_a_reply_or_a_complaint_rules_nothing_out(home, text, intent):
    assert intents(home.extract(text)) == [intent]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("the router is working", ["works"]),
        ("the printer is not working", ["broken"]),
        ("the screen is not fine", ["broken"]),
        ("the mouse is not broken", []),
    ],
)
def test_a_sentence_never_gets_the_intent_of_its_negated_twin(text, wanted):
    assert intents(Extractor(DEVICES).extract(text)) == wanted


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("a sugar free latte", "sugar"),
        ("a mocha, skip the cream", "cream"),
        ("book me in, monday doesn't work", "monday"),
    ],
)
def test_a_phrase_is_negated_by_what_follows_or_by_a_verb(home, text, phrase):
    assert [span.text for span in home.extract(text).spans if span.negated] == [phrase]


@pytest.mark.parametrize("text", ["why was my password stolen", "who cleaned the kitchen"])
def test_a_question_with_the_nouns_of_an_order_is_not_taken_for_it(home, text):
    assert all(intent.confidence < 0.7 for intent in home.extract(text).intents)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("do not lock the garage", []),
        ("i said don't unlock the gate", []),
        ("don't lock it, unlock it", ["unlock"]),
        ("lock the garage, no, unlock it", ["unlock"]),
        ("unlock the shed, no, don't unlock it", []),
        ("don't you unlock the gate", []),
        ("could you please not unlock the gate", []),
        ("i haven't agreed to unlock the gate", []),
        ("lock the shed and lock the gate so the dog can't get out", ["lock", "lock"]),
    ],
)
def test_the_opposite_of_an_order_is_done_only_when_asked_for(text, wanted):
    assert intents(Extractor(DOORS).extract(text)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "lock the shed and don't lock the gate",
        "don't lock the gate, lock the shed",
        "lock the shed, no, don't lock the gate",
    ],
)
def test_an_order_stands_beside_one_that_is_forbidden(text):
    result = Extractor(DOORS).extract(text)
    assert (intents(result), [span.text for span in result.spans if not span.negated]) == (["lock"], ["shed"])


def test_a_negative_question_negates_nothing(home):
    result = home.extract("couldn't you book me in on friday")
    assert (intents(result), [span.negated for span in result.spans]) == (["book"], [None])


def test_a_reason_with_a_negator_is_no_request_of_its_own():
    extractor = Extractor(DEVICES + DOORS)
    assert intents(extractor.extract("i'm not at home, please lock the garage")) == ["lock"]
    assert intents(extractor.extract("the router is not working, and lock the garage")) == ["broken", "lock"]


def test_a_phrase_in_the_reason_stands_for_the_request():
    assert (
        marked(Extractor(DOORS).extract("the gate isn't locked so lock it"))
        == "the [gate](door) isn't locked so lock it"
    )


@pytest.mark.parametrize("text", ["is the garage locked", "who unlocked the shed", "did she lock the gate"])
def test_a_question_about_an_order_is_not_surely_that_order(text):
    assert all(intent.confidence < 0.7 for intent in Extractor(DOORS).extract(text).intents)


def test_an_intent_whose_examples_ask_is_not_doubted_for_asking():
    status = corpus(status=["is the [shed](door) locked", "is the [gate](door) open", "did i lock it"])
    (intent,) = Extractor(DOORS + status).extract("is the garage locked").intents
    assert intent.name == "status"
    assert intent.confidence > 0.8


def test_a_word_that_is_broken_off_is_no_phrase(home):
    assert marked(home.extract("go to the ba- to the study")) == "go to the ba- to the [study](room)"


def test_a_lower_hypothesis_without_the_negator_does_not_overrule_it(home):
    heard = [{"text": "don't reset my password", "score": -1}, {"text": "reset my password", "score": -3}]
    assert intents(home.extract(nbest=heard)) == []


def test_a_corrected_request_hands_its_spans_on():
    result = Extractor(DOORS).extract(example("lock the [garage](door), sorry, unlock it")["text"])
    assert (intents(result), marked(result)) == (["unlock"], "lock the [garage](door), sorry, unlock it")
    assert (result.intents[0].start, result.spans[0].intent, result.withdrawn) == (9, 0, None)
