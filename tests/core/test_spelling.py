import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.spelling import Spellings, joined


def spellings_of(words, language="en"):
    spellings = Spellings(language)
    for word in words:
        spellings.add(word)
    return spellings


@pytest.mark.parametrize(
    ("language", "slip", "word"),
    [
        ("en", "resturant", "restaurant"),
        ("en", "recieve", "receive"),
        ("en", "wetaher", "weather"),
        ("en", "tommorow", "tomorrow"),
        ("en", "piza", "pizza"),
        ("en", "filadelphia", "philadelphia"),
        ("de", "muenchen", "münchen"),
        ("ja", "プロジェクタ", "プロジェクター"),
    ],
)
def test_a_slip_is_corrected(language, slip, word):
    assert spellings_of([word], language).corrections(slip) == [word]


@pytest.mark.parametrize(
    ("said", "known"),
    [
        ("austria", "australia"),
        ("monday", "sunday"),
        ("bolton", "boston"),
        ("gambia", "zambia"),
        ("desert", "dessert"),
        ("romw", "rome"),
        ("12346", "12345"),
        ("qwxtzb", "qwxtzd"),
        ("fiften", "fifteen"),
        ("zorba", "zorbu"),
    ],
)
def test_other_words_short_words_numbers_and_codes_are_left_alone(said, known):
    assert spellings_of([known]).corrections(said) == []


def test_the_commoner_word_comes_first():
    assert spellings_of(["wafer", "water"]).corrections("waqer") == ["water", "wafer"]


def test_a_word_stays_until_it_is_removed_as_often_as_it_was_added():
    spellings = spellings_of(["weather", "weather"])
    spellings.remove("weather")
    assert spellings.corrections("weathr") == ["weather"]
    spellings.remove("weather")
    assert spellings.corrections("weathr") == []


def test_splits_and_joins_agree_but_not_for_digits_or_short_phrases():
    assert (
        joined(("new", "castle")) == joined(("new", "-", "castle")) == joined(("newcastle",)) == "newcastle"
    )
    assert joined(("room", "1", "2")) is None
    assert joined(("a", "lone")) is None


WORDS = st.text("aqk", min_size=4, max_size=8)


@given(st.lists(WORDS, min_size=20), st.lists(WORDS, min_size=20), st.lists(WORDS, min_size=10))
def test_corrections_depend_on_the_words_known_and_not_on_history(kept, dropped, said):
    edited = spellings_of(dropped + kept[::-1])
    for word in dropped:
        edited.remove(word)
    assert list(map(edited.corrections, said)) == list(map(spellings_of(kept).corrections, said))


def test_every_word_is_found_after_the_sieve_has_been_outgrown():
    words = ["zqu" + "".join(letters) for letters in itertools.product("abdeg", repeat=5)]
    spellings = Spellings("en")
    for word in words:
        spellings.add(word)
        assert word in spellings.corrections(word + "x")
    assert all(word in spellings.corrections(word + "x") for word in words)
