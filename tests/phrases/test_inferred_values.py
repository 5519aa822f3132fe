"""A label's kind of value, its form and its direction come from its examples, unless declared."""

import pytest

from reibun.tokens import tokenize
from tests.phrases.books import book_of, phrase, request, resolve, values


@pytest.mark.parametrize(
    ("label", "stored", "said", "value"),
    [
        ("guests", "two|4|six people", "twelve", 12),
        ("heat", "20|18.5|22", "21.5", 21.5),
        ("floor", "first|3rd", "ninth", 9),
        ("when", "7 pm|8|half past six", "nine thirty", "21:30"),
        ("time", "7|8", "at noon", "12:00"),
        ("day", "tomorrow|friday", "monday", "2022-03-21"),
        ("day", "yesterday|last friday|monday", "sunday", "2022-03-13"),
        ("date_of_birth", "june 5th", "may 3rd", "2021-05-03"),
        ("when", "tomorrow at 7 pm|monday|8 am", "friday at noon", "2022-03-18T12:00:00+00:00"),
        ("timer", "ten minutes|an hour", "90 seconds", "PT1M30S"),
        ("sum", "$5|20|ten euros", "£3", {"amount": 3, "currency": "GBP"}),
        ("secret", "one two three four|4821", "oh nine double one", "0911"),
        ("word", "a n n a|b e n", "e v e", "EVE"),
        ("guests", "4 people|two adults and a child|me and 3 friends", "five", 5),
        (
            "time",
            "7 pm|noon|eight|9:30|half past two|ten|6 am|tomorrow at 8 am|ten minutes",
            "an hour",
            "PT1H",
        ),
        ("guests", "two|four", "a few", "a few"),
    ],
)
def test_the_kind_is_inferred_from_phrases(label, stored, said, value):
    book = book_of([phrase(text, label) for text in stored.split("|")])
    assert values(book, f"[{said}]({label})") == [value]


@pytest.mark.parametrize(
    ("label", "stored", "said"),
    [
        ("agent", "007", "008"),
        ("agent", "007|006", "123"),
        ("guests", "two|4", "007"),
        ("area", "90210|10115", "75001"),
        ("room_code", "101|200", "305"),
        ("serial", "7AB1234XY9|3KD5521QP0", "9ZT7780LM2"),
        ("person", "April|June|May", "August"),
        ("person", "Ben|Priya|Tuesday", "Friday"),
        ("film", "Alien|300|Heat", "1917"),
        ("part", "A12|123|B45", "456"),
        ("part_of_day", "tonight|this evening|this morning|afternoon", "tonight"),
        ("version", "1.2|2.0", "1.10"),
    ],
)
def test_names_and_codes_stay_text(label, stored, said):
    book = book_of([phrase(text, label) for text in stored.split("|")])
    assert values(book, f"[{said}]({label})") == [said]


@pytest.mark.parametrize(
    ("stored", "said", "value"),
    [
        ({"two": "2"}, "twenty", "20"),
        ({"ninth floor": "9F", "second floor": "2F"}, "twelfth floor", "12F"),
        ({"half an hour": 30}, "two hours", 120),
        ({"$5": 500}, "ten dollars", 1000),
        ({"7 pm": {"hour": 19, "minute": 0}}, "8:15 am", {"hour": 8, "minute": 15}),
        ({"june 5th": "05.06.2019"}, "tomorrow", "16.03.2022"),
        ({"april": "2019-04-30", "june 5th": "2019-06-05"}, "may", "2022-05-31"),
        ({"yesterday": "2019-06-04", "friday": "2019-06-07"}, "monday", "2022-03-21"),
        ({"tomorrow": "2019-06-06", "friday": "2019-05-31"}, "monday", "2022-03-14"),
        ({"seven": "19:00"}, "eight", "20:00"),
        ({"seven": "07:00"}, "five", "05:00"),
        ({"monday": "MON", "friday": "FRI"}, "sunday", "sunday"),
        ({"one": "low", "two": "high"}, "three", "three"),
        ({"iphone 12": "A12", "pixel": "B7", "galaxy": "C3"}, "iphone 13", "iphone 13"),
    ],
)
def test_the_form_is_learnt_from_stored_values(stored, said, value):
    book = book_of([phrase(text, "slot", given) for text, given in stored.items()])
    assert values(book, f"[{said}](slot)") == [value]


def test_a_declared_kind_and_direction_win():
    stored = ["[tomorrow](day)", "[two](size)"]
    book = book_of(
        stored, {"day": {"direction": "past"}, "size": {"kind": "text"}, "pin": {"kind": "digits"}}
    )
    assert values(book, "[monday](day) [two](size) [twelve](pin)") == ["2022-03-14", "two", "12"]


def test_an_ambiguous_time_gives_both_readings():
    (span,) = resolve(book_of(entities={"at": {"kind": "time"}}), "[at seven](at)").spans
    assert (span.value, span.alternatives) == ("07:00", ["19:00"])


@pytest.mark.parametrize(
    ("text", "stored", "value"),
    [
        ("tomorrow", "2019-06-06", "2022-03-16"),
        ("tomorrow", {"year": 2019, "month": 6, "day": 6}, {"year": 2022, "month": 3, "day": 16}),
        ("in an hour", "2019-06-06T11:00:00Z", "2022-03-15T10:00:00+00:00"),
        ("tomorrow", "TOMORROW", "TOMORROW"),
        ("june 5 2019", "2019-06-06", "2019-06-06"),
        ("a couple", 3, 3),
    ],
)
def test_a_stored_value_comes_back_unless_it_is_relative(text, stored, value):
    example = phrase(text, "slot", stored)
    book = book_of([example])
    assert book.recall(tokenize(text), example, request()).spans[0].value == value
    assert values(book, f"[{text}](slot)") == [value]


@pytest.mark.parametrize(
    ("project", "fields", "today"),
    [
        ("UTC", {"now": "2022-03-15T20:00Z", "timezone": "Asia/Tokyo"}, "2022-03-16"),
        ("Asia/Tokyo", {"now": "2022-03-15T20:00Z"}, "2022-03-16"),
        ("Asia/Tokyo", {"now": "2022-03-15T20:00"}, "2022-03-15"),
        ("UTC", {"now": "2022-03-15T23:30-08:00"}, "2022-03-15"),
    ],
)
def test_today_is_the_speakers(project, fields, today):
    book = book_of(["[tomorrow](day)"], timezone=project)
    assert values(book, "[today](day)", **fields) == [today]


def test_a_now_at_the_end_of_the_calendar_keeps_the_text():
    book = book_of(["[tomorrow](day)"], timezone="Asia/Tokyo")
    assert values(book, "[tomorrow](day)", now="9999-12-31T23:00Z") == ["tomorrow"]


def test_a_phrase_that_comes_again_is_read_against_its_own_time():
    book = book_of(entities={"when": {"kind": "datetime"}})
    said = "[tomorrow at 5 pm](when) [in an hour](when)"
    assert [values(book, said, now=now) for now in ("2022-03-15T09:00Z", "2022-03-15T10:00Z")] == [
        ["2022-03-16T17:00:00+00:00", "2022-03-15T10:00:00+00:00"],
        ["2022-03-16T17:00:00+00:00", "2022-03-15T11:00:00+00:00"],
    ]
    assert values(book, said, now="2022-03-15T10:00+02:00")[0] == "2022-03-16T17:00:00+02:00"
    assert values(book, said, now="2022-03-16T10:00+02:00")[0] == "2022-03-17T17:00:00+02:00"


def test_changing_a_value_that_was_given_out_changes_no_later_one():
    book = book_of(entities={"price": {"kind": "money"}})
    values(book, "[$5](price)")[0]["amount"] = 0
    assert values(book, "[$5](price)") == [{"amount": 5, "currency": "USD"}]


def test_a_label_with_more_phrases_than_are_sampled_follows_its_edits():
    counts = [phrase(f"{count} people", "party") for count in range(1, 120)]
    names = [
        phrase(f"team {first}{second}", "party") for first in "abcdefghijklmnop" for second in "qrstuvwxyz"
    ]
    book, kept = book_of(counts), list(counts)
    assert book.kinds_of("party") == ["number"]
    for name in names:
        book.add(name)
        kept.append(name)
        if len(kept) % 3 == 0:
            book.remove(kept.pop(0))
        assert book.kinds_of("party") == book_of(kept).kinds_of("party")
    assert book.kinds_of("party") == []
