import pytest

from reibun.entities import as_entities
from reibun.errors import InvalidDataError
from reibun.tokens import tokenize
from tests.phrases.books import book_of, phrase, resolve, values

CITIES = {"city": {"New York": ["nyc", "big apple"], "Newcastle": [], "Chicago": [], "Australia": []}}


def found(method, text, entities=None):
    tokens = tokenize(text)
    return [
        (tokens.quote(first, last), name) for first, last, name in method(tokens, as_entities(entities or {}))
    ]


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("NYC", "New York"),
        ("big   apple", "New York"),
        ("newyork", "New York"),
        ("new castle", "Newcastle"),
        ("chicgo", "Chicago"),
    ],
)
def test_a_listed_phrase_is_found_and_gets_its_value(said, value):
    book = book_of(entities=CITIES)
    assert found(book.listed, f"fly to {said} now") == [(said, "city")]
    assert values(book, f"[{said}](city)") == [value]


@pytest.mark.parametrize("said", ["Austria", "New Orleans", "nyx"])
def test_another_phrase_keeps_its_text(said):
    book = book_of(entities=CITIES)
    assert found(book.listed, said) == []
    assert values(book, f"[{said}](city)") == [said]


def test_lists_are_found_in_text_without_spaces():
    book = book_of(entities={"city": ["北京", "哈尔滨"]}, language="zh")
    assert found(book.listed, "明天哈尔滨天气") == [("哈尔滨", "city")]


def test_synonyms_stay_with_their_type():
    book = book_of(entities={"state": {"Connecticut": ["CT"]}, "scan": {"tomography": ["CT"]}})
    assert values(book, "[CT](scan) in [CT](state) for [CT](name)") == ["tomography", "Connecticut", "CT"]


def test_a_synonym_of_two_values_gives_both():
    book = book_of(entities={"city": {"Portland, OR": ["portland"], "Portland, ME": ["portland"]}})
    (span,) = resolve(book, "[Portland](city)").spans
    assert (span.value, span.alternatives) == ("Portland, ME", ["Portland, OR"])


def test_roles_share_their_types_list_and_stored_values():
    stored = phrase("frisco", "origin", "San Francisco").to_dict()
    stored["spans"][0]["entity"] = "city"
    book = book_of([stored, "to [oslo](destination:city)"], CITIES)
    assert values(book, "[nyc](destination) [frisco](destination)") == ["New York", "San Francisco"]
    assert resolve(book, "[lima](origin)").spans[0].entity == "city"


@pytest.mark.parametrize(
    ("label", "entity"),
    [
        ("from_city", "city"),
        ("toloc.city", "city"),
        ("homeCity", "city"),
        ("city_2", "city"),
        ("new_size", "size"),
        ("velocity", "velocity"),
        ("city_population", "city_population"),
        ("shoe_size", "shoe_size"),
    ],
)
def test_a_label_is_tied_to_a_list_by_its_name_where_that_is_safe(label, entity):
    book = book_of(entities=CITIES | {"size": {"values": {"small": []}, "closed": True}})
    assert book.entity_of(label) == entity


def test_a_requests_lists_win_and_are_then_forgotten():
    book = book_of(["to [oslo](to_city)"], CITIES)
    own = {"city": {"JFK": ["nyc"]}}
    assert values(book, "[nyc](to_city) [chicago](to_city)", entities=own) == ["JFK", "Chicago"]
    assert found(book.listed, "jfk", own) == [("jfk", "city")]
    assert values(book, "[nyc](to_city)") == ["New York"]
    assert found(book.listed, "jfk") == []


def test_a_requests_list_reaches_the_roles_that_it_is_named_for():
    book = book_of(["to [oslo](to_city)"])
    assert ("nyc", "to_city") in found(book.listed, "to nyc", CITIES)
    assert values(book, "[nyc](to_city)", entities=CITIES) == ["New York"]


def test_a_closed_type_keeps_only_listed_stored_and_pattern_phrases():
    size = {"values": {"medium": []}, "patterns": [r"\d+ inch"], "closed": True}
    book = book_of(["a [huge](size) one"], {"size": size})
    said = "[meduim](size) [huge](size) [12 inch](size) [purple](size)"
    assert values(book, said) == ["medium", "huge", "12 inch"]


def test_a_requests_closed_list_shuts_out_stored_phrases():
    book = book_of(["call [Ben](contact)"])
    own = {"contact": {"values": {"Ann": []}, "closed": True}}
    assert values(book, "[Ben](contact) [ann](contact)", entities=own) == ["Ann"]


def test_patterns_match_whole_words_at_the_right_offsets():
    book = book_of(entities={"code": {"patterns": [r"[A-Z]\d{3}"]}})
    said = "🙂 é b123, XA123 A1234 A123x 番号はＣ４５６です"
    assert found(book.listed, said) == [("b123", "code"), ("Ｃ４５６", "code")]


def test_a_pattern_that_would_hang_a_backtracking_engine_is_harmless():
    book = book_of(entities={"code": {"patterns": ["(a+)+b"]}})
    assert found(book.listed, "a" * 4000 + " aab") == [("aab", "code")]


@pytest.mark.parametrize("pattern", ["(unclosed", r"(a)\1", "(?<=a)b", "(a{1000}){1000}"])
def test_a_bad_pattern_is_named_in_the_error(pattern):
    with pytest.raises(InvalidDataError, match=r"code\.patterns\[0\]: The pattern .* RE2 syntax"):
        as_entities({"code": {"patterns": [pattern]}})


def test_list_edits_show_at_once():
    book = book_of(entities=CITIES)
    book.add_values("city", {"New York": ["gotham"], "Oslo": ["christiania"]})
    said = "[gotham](city) [nyc](city) [christiania](city)"
    assert values(book, said) == ["New York", "nyc", "Oslo"]
    book.remove_values("city", ["Oslo", "Atlantis"])
    assert values(book, said) == ["New York", "nyc", "christiania"]
    book.set_entity("city", None)
    assert found(book.listed, "gotham chicgo") == []


def test_lists_that_share_a_phrase_keep_their_own_values_when_one_goes():
    book = book_of(entities={"city": {"NYC": ["new york"]}, "state": {"NY": ["new york", "newyork"]}})
    assert found(book.listed, "newyork") == [("newyork", "city"), ("newyork", "state")]
    book.set_entity("state", None)
    assert found(book.listed, "new york") == [("new york", "city")]
    assert values(book, "[new york](city) [new york](state)") == ["NYC", "new york"]
