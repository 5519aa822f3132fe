import pytest

from reibun.distance import WordDistance
from reibun.examples import as_example
from reibun.settings import Settings
from reibun.whole.segments import cuts_of
from reibun.whole.sentence import Sentence
from tests.markup import example


def cut(marked, language="en", **fields):
    distance = WordDistance(None, Settings(language=language))
    sentence = Sentence.of(as_example(example(marked, **fields)), distance)
    parts = sentence.cut(cuts_of(sentence, language))
    return "|".join(part.wording.quote(0, len(part.wording.words)) for part in parts)


@pytest.mark.parametrize(
    ("marked", "language", "parts"),
    [
        ("well, book a room", "en", "well|,|book a room"),
        ("book a room and then call my boss", "en", "book a room|and then|call my boss"),
        ("Monday, no, [Friday](date), please", "en", "Monday, no, Friday|,|please"),
        ("uh book it", "en", "uh|book it"),
        ("salt and pepper", "en", "salt and pepper"),
        ("fly me between [oslo](a) and [rome](b) next week", "en", "fly me between oslo and rome next week"),
        ("play [earth, wind and fire live now](band)", "en", "play earth, wind and fire live now"),
        ("open example.com", "en", "open example.com"),
        ("佐藤ですが[予約](x)をお願いします", "ja", "佐藤ですが|予約をお願いします"),
        ("はい、そうです", "ja", "はい|、|そうです"),
        ("mach das licht an und spiel etwas musik", "de", "mach das licht an|und|spiel etwas musik"),
    ],
)
def test_examples_are_cut_at_pauses_and_between_clauses(marked, language, parts):
    assert cut(marked, language) == parts


def test_an_example_may_mark_its_own_cuts():
    assert cut("yes, book it call me", segments=[0, 13]) == "yes, book it|call me"
    assert cut("yes, book it", segments=[]) == "yes, book it"


def test_a_marked_cut_inside_a_span_is_ignored():
    assert cut("to [new york](city) now", segments=[0, 7]) == "to new york now"
