"""Values that are said unlike any of a small project's examples."""

import functools
import random

import pytest

from reibun import Extractor
from reibun.tokens import words_of
from reibun.values.languages import language_for
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.sightings import sightings_in
from tests.markup import corpus, example, marked

GYMS = {
    "en": corpus(
        book=[
            "book a court on [monday](date) at [six](time)",
            "i'd like a court [tomorrow](date) at [7 pm](time)",
            "get me a court on [may 4th](date)",
        ],
        balls=["add [three](count) balls", "i need [ten](count) towels"],
        member=["my locker code is [0731](code)", "ring me on [07911 204060](phone)"],
    ),
    "de": corpus(
        book=["einen platz am [montag](date) um [neun uhr](time)", "ich möchte [morgen](date) spielen"],
        pay=["bitte [20 euro](sum) aufladen", "ich zahle [fünf euro](sum)"],
        member=["meine nummer ist [01604455667](phone)"],
    ),
    "ja": corpus(
        book=["[明日](date)の[三時](time)にコートを予約したい", "[金曜日](date)にコートを取ってください"],
        member=["電話番号は[09011223344](phone)です", "名前は[田中](name)です"],
    ),
}


@functools.cache
def gym(language):
    return Extractor(GYMS[language], language=language)


@pytest.mark.parametrize(
    ("language", "wanted", "value"),
    [
        ("en", "my locker code is [four nine double two](code)", "4922"),
        ("en", "ring me on [oh seven eight one two six six five four three two](phone)", "07812665432"),
        ("en", "ring me on [+44 20 7946 0011](phone)", "+442079460011"),
        ("en", "book a court [in three days](date)", "2027-03-05"),
        ("en", "i need [half a dozen](count) towels", 6),
        ("de", "bitte [12,50 euro](sum) aufladen", {"amount": 12.5, "currency": "EUR"}),
        ("de", "meine nummer ist [null drei null vierzig zwo acht acht eins neun](phone)", "0304028819"),
        ("ja", "[再来週の水曜日](date)にコートを予約したい", "2027-03-17"),
        ("ja", "[来月末](date)にコートを予約したい", "2027-04-30"),
        ("ja", "電話番号は[03-5555-0199](phone)です", "0355550199"),
        ("ja", "名前は[山崎](name)です", "山崎"),
    ],
)
def test_the_whole_value_is_found_under_its_label(language, wanted, value):
    result = gym(language).extract(example(wanted)["text"], now="2027-03-02T09:00")
    assert (marked(result), result.spans[0].value) == (wanted, value)


def test_a_false_start_leaves_a_value_readable():
    (span,) = gym("en").extract("book a court on fri friday", now="2027-03-02T09:00").spans
    assert span.value == "2027-03-05"


def test_the_end_of_spoken_digits_can_be_repaired():
    (span,) = gym("en").extract("my locker code is five one eight three, no, eight six").spans
    assert (span.label, span.value) == ("code", "5186")


@pytest.mark.parametrize(
    ("text", "kind", "seen"),
    [
        ("for two at ten thirty", "time", ["two", "ten thirty"]),
        ("from ten to six", "time", ["ten", "six"]),
        ("two twelve inch pizzas", "number", ["two", "twelve"]),
        ("are you sure", "spelled", []),
    ],
)
def test_neighbours_are_not_run_together(text, kind, seen):
    words = words_of(text)
    found = sightings_in(words, (kind,), language_for("en"), 40)
    assert [" ".join(words[each.first : each.last]) for each in found] == seen


def test_every_sighting_can_be_read_and_those_of_a_kind_are_apart():
    pool = words_of("two 15 oh double may third of the at pm past half in days ago $ , - . : b and to cats")
    language, chance = language_for("en"), random.Random(0)
    for _ in range(150):
        words = tuple(chance.choices(pool, k=chance.randint(1, 12)))
        for kind in ("number", "money", "duration", "time", "date", "digits", "spelled"):
            done = 0
            for first, last, *_ in sightings_in(words, (kind,), language, 40):
                assert done <= first < last
                assert read(words[first:last], kind, Context(language, ANY_TIME))
                done = last


@pytest.fixture(scope="module")
def parcels():
    examples = corpus(
        track=["where is parcel [KX2041](parcel)", "track [KX7730](parcel)"],
        insure=["insure it for [500](sum) pounds", "i need a [300](sum) pound cover"],
        name=["it's spelt [b r o w n](spelling)"],
    )
    patterns = [r"KX\d{4}", r"[A-Z]\d{4}", r"RT-\d{3}"]
    return Extractor(examples, entities={"parcel": {"patterns": patterns, "closed": True}})


@pytest.mark.parametrize(
    ("wanted", "value"),
    [
        ("track [k x five double one nine](parcel)", "KX5119"),
        ("where is parcel [kilo xray twenty two 17](parcel)", "KX2217"),
        ("where is parcel [KX 5119](parcel)", "KX5119"),
        ("track [r t oh four two](parcel)", "RT-042"),
        ("i need a [2500](sum) pound cover", 2500),
        ("it's spelt [g for george r a y](spelling)", "GRAY"),
    ],
)
def test_a_code_may_be_spoken(parcels, wanted, value):
    result = parcels.extract(example(wanted)["text"])
    assert (marked(result), result.spans[0].value) == (wanted, value)


def test_a_code_with_a_digit_too_many_fits_no_pattern(parcels):
    spans = parcels.extract("track k x five one one nine three").spans
    assert "parcel" not in [span.label for span in spans]


def test_the_last_digit_can_be_named_in_a_repair():
    (span,) = gym("en").extract("my locker code is 5183, sorry, the last digit is 6").spans
    assert span.value == "5186"
