"""A new phrase takes from similar ones what was said, and nothing else."""

import pytest

from tests.phrases.books import book_of, features, phrase

TIMES = [
    phrase("from two o'clock", "time", "1400", senseform="time_from"),
    phrase("until five", "time", "1700", senseform="time_to"),
    phrase("for three hours", "time", 3, senseform="time_interval_of"),
]
ACTIONS = [
    *(phrase(text, "x", "reserving") for text in ("reserve", "book", "please book", "make a booking")),
    *(phrase(text, "x", "cancelling") for text in ("cancel", "please cancel")),
]


@pytest.mark.parametrize(
    ("said", "time", "senseform"),
    [
        ("from four o'clock", "1600", "time_from"),
        ("from half past nine am", "0930", "time_from"),
        ("until a quarter to six", "1745", "time_to"),
        ("for two hours", 2, "time_interval_of"),
        ("ninety minutes", 1.5, "time_interval_of"),
        ("by four", "1600", None),
    ],
)
def test_a_new_time_shares_the_sense_and_the_form_but_not_the_value(said, time, senseform):
    found = features(book_of(TIMES), said, "time")
    assert (found["time"], found.get("senseform")) == (time, senseform)


def test_one_japanese_example_teaches_its_particle_and_no_other():
    book = book_of([phrase("二時から", "time", "1400", senseform="time_from")], language="ja")
    assert features(book, "四時から", "time") == {"time": "1600", "senseform": "time_from"}
    assert features(book, "四時まで", "time") == {"time": "1600"}


def test_a_feature_that_is_read_from_the_phrase_is_read_again():
    book = book_of([phrase("from two", "y", hour="1400", sense="from")], {"y": {"kind": "text"}})
    assert features(book, "from four", "y") == {"y": "from four", "hour": "1600", "sense": "from"}


def test_a_feature_that_stands_for_the_differing_word_is_not_copied():
    book = book_of([phrase("on monday", "day", "d1", code="MON", sense="on")])
    assert features(book, "on friday", "day") == {"day": "on friday", "sense": "on"}


def test_a_feature_that_varies_with_the_number_is_not_copied():
    sizes = {2: "small", 3: "small", 4: "small", 20: "large"}
    book = book_of([phrase(f"{count} people", "party", count, room=room) for count, room in sizes.items()])
    assert features(book, "30 people", "party") == {"party": 30}


def test_a_feature_that_all_of_a_labels_phrases_have_is_copied():
    book = book_of([phrase(dish, "dish", sort="food") for dish in ("pizza", "pasta", "green curry")])
    assert features(book, "salad", "dish") == {"dish": "salad", "sort": "food"}


def test_a_synonym_gets_the_features_of_the_stored_one():
    book = book_of([phrase("nyc", "city", state="NY")], {"city": {"New York": ["nyc", "gotham"]}})
    assert features(book, "gotham", "city") == {"city": "New York", "state": "NY"}
    assert features(book, "boston", "city") == {"city": "boston"}


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("please reserve", "reserving"),
        ("make a new booking", "reserving"),
        ("resevre", "reserving"),
        ("please confirm", "please confirm"),
        ("cancel a booking", "cancel a booking"),
    ],
)
def test_a_value_with_many_wordings_goes_with_its_cue(said, value):
    assert features(book_of(ACTIONS), said, "x") == {"x": value}


@pytest.mark.parametrize(
    "said", ["new orleans", "york", "new york state", "red shirt", "gate 7", "extra large"]
)
def test_a_value_that_was_not_said_is_never_taken(said):
    stored = {
        **dict.fromkeys(("new york", "new york city", "nyc"), "New York"),
        **dict.fromkeys(("large", "big"), "large"),
    } | {"blue shirt": "K", "blue pants": "L", "red pants": "M", "red hat": "N", "gate 4": "north"}
    book = book_of([phrase(text, "thing", value) for text, value in stored.items()])
    assert features(book, said, "thing") == {"thing": said}


def test_the_thesaurus_lends_a_value_only_where_a_category_agrees_on_it():
    thesaurus = {"all": {"take": ["reserve", "book", "hold"], "city": ["oslo", "lima", "rome"]}}
    book = book_of(
        [*ACTIONS, phrase("oslo", "port", "OSL"), phrase("lima", "port", "LIM")], thesaurus=thesaurus
    )
    assert features(book, "please hold", "x") == {"x": "reserving"}
    assert features(book_of(ACTIONS), "please hold", "x") == {"x": "please hold"}
    assert features(book, "rome", "port") == {"port": "rome"}
