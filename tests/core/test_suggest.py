from reibun.entities import as_entities
from reibun.examples import as_example
from reibun.suggest import suggest_thesaurus
from reibun.tokens import words_of
from tests.markup import corpus

ENGLISH = corpus(
    watch=[
        "show me a movie in [Oslo](place:city) on [Monday](date)",
        "show me a film in [nyc](place:city) on [Friday](date)",
        "is there a movie [tomorrow](date)",
        "is there a film near [Lima](area:city)",
    ]
)
CITIES = {"city": {"New York": ["nyc"], "Rome": []}}


def draft(examples, entities=None, language="en"):
    return suggest_thesaurus(map(as_example, examples), as_entities(entities or {}), language)


def homes(thesaurus):
    return {word: path for path, word in thesaurus.rows()}


def test_each_type_gets_its_listed_and_its_spoken_phrases():
    found = homes(draft(ENGLISH, CITIES))
    assert found["nyc"] == found["New York"] == ("city", "New York")
    assert {found[city][0] for city in ("Rome", "Oslo", "Lima")} == {"city"}
    assert found["Monday"] == found["Friday"] != ("date",)


def test_other_words_that_are_alike_share_a_category_named_after_them():
    found = homes(draft(ENGLISH))
    assert found["movie"] == found["film"] == ("film / movie",)
    assert "show" not in found


def test_japanese_is_cut_into_words_and_not_into_characters():
    examples = corpus(
        reserve=["[月曜日](date)に[三時から](time)予約", "[金曜日](date)に[五時から](time)予約"]
    )
    thesaurus = draft(examples, language="ja-JP")
    assert thesaurus.distance(words_of("月曜日"), words_of("金曜日")) == 1.5
    assert thesaurus.distance(words_of("三時"), words_of("五時")) == 1.5
    assert all(len(word) > 1 for word in homes(thesaurus))


def test_the_order_of_the_examples_does_not_matter():
    assert draft(ENGLISH, CITIES).to_tree() == draft(ENGLISH[::-1], CITIES).to_tree()


def test_no_examples_give_an_empty_draft():
    assert draft([]).to_tree() == []
