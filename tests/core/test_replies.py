"""Yes, no and "pardon" in words that the examples lack."""

import pytest

from reibun import Extractor
from tests.markup import corpus, intents

DESK = corpus(
    agree=["yes", "correct"],
    refuse=["no", "that's not right"],
    repeat=["say that again"],
    turn=["turn right", "go to the right", "turn left"],
)


@pytest.fixture(scope="module")
def desk():
    return Extractor(DESK)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("incorrect", "refuse"),
        ("That's correct.", "agree"),
        ("um, yep, absolutely", "agree"),
        ("uh huh", "agree"),
        ("i don't think so", "refuse"),
        ("Pardon?", "repeat"),
    ],
)
def test_a_reply_gets_the_intent_of_the_stored_ones(desk, text, wanted):
    assert intents(desk.extract(text)) == [wanted]


def test_another_intent_stands_unless_a_reply_is_expected(desk):
    assert intents(desk.extract("right")) == ["turn"]
    assert intents(desk.extract("right", expected=["agree", "refuse"])) == ["agree"]


@pytest.mark.parametrize("text", ["absolutely?", "yep nope"])
def test_a_question_or_a_contradiction_is_no_yes(desk, text):
    assert "agree" not in intents(desk.extract(text))


def test_replies_that_are_stored_under_several_intents_settle_nothing_until_one_is_allowed():
    extractor = Extractor(corpus(pay=["yes"], noted=["okay"], leave=["goodbye"]))
    assert intents(extractor.extract("go on then")) == []
    assert intents(extractor.extract("go on then", allowed_intents=["pay", "leave"])) == ["pay"]


def test_the_explanation_names_the_stored_reply(desk):
    (match,) = desk.extract("incorrect", explain=True).matches
    assert (match.intents, match.pieces[0].example) == (["refuse"], "no")


@pytest.mark.parametrize(
    ("language", "stored", "said"),
    [("de", ("ja", "nein"), ("stimmt", "auf keinen Fall")), ("ja", ("はい", "いいえ"), ("ええ", "だめです"))],
)
def test_in_other_languages(language, stored, said):
    extractor = Extractor(corpus(agree=stored[:1], refuse=stored[1:]), language=language)
    assert [intents(extractor.extract(text)) for text in said] == [["agree"], ["refuse"]]
