"""Phrases of each kind, read on Tuesday 15 March 2022 at nine in the morning."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.tokens import words_of
from reibun.values import WORD_CLASSES, word_class
from reibun.values.conventions import Sample, infer
from reibun.values.extents import value_across
from reibun.values.forms import STYLES
from reibun.values.languages import language_for
from reibun.values.terms import vocabulary

NOW = datetime(2022, 3, 15, 9, tzinfo=ZoneInfo("Europe/Berlin"))


def values(text, kind, language="en", direction="future", now=NOW, replaced=()):
    convention = infer([], language_for(language), kind=kind, direction=direction)
    resolved = convention.resolve(words_of(text), now, [words_of(earlier) for earlier in replaced])
    return resolved and resolved.values


def cases(**by_language):
    rows = [(language, *row) for language, table in by_language.items() for row in table.items()]
    return pytest.mark.parametrize(("language", "text", "expected"), rows)


def listed(expected):
    return expected.split() if isinstance(expected, str) else expected if expected is None else [expected]


@cases(
    en={
        "twenty-one": 21,
        "a hundred and five": 105,
        "two thousand three hundred": 2300,
        "1,250.5": 1250.5,
        "1.1 million": 1_100_000,
        "half a million": 500_000,
        "two and a half": 2.5,
        "three point one four": 3.14,
        "minus five": -5,
        "-5": -5,
        ".5": 0.5,
        "-.05": -0.05,
        "about point two five": 0.25,
        "... 5": None,
        "a couple of": 2,
        "two dozen": 24,
        "one twenty": 120,
        "six of us": 6,
        "twenty third": 23,
        "2nd": 2,
        "007": None,
        "A12": None,
        "ten to twenty": None,
        "two or three": None,
        "one two three": None,
        "9007199254740993": None,
    },
    de={
        "einundzwanzig": 21,
        "zweitausenddreihundertfünfundvierzig": 2345,
        "eine Million": 1_000_000,
        "dreissig": 30,
        "1.000": 1000,
        "1.234,5": 1234.5,
        "zweieinhalb": 2.5,
        "drei komma fünf": 3.5,
        "eine Person": 1,
        "dritten": 3,
        "3.": 3,
    },
    ja={
        "二十三": 23,
        "三万五千": 35_000,
        "１億2000万": 120_000_000,
        "ふたり": 2,
        "五名様": 5,
        "第三": 3,
        "三番目": 3,
    },
    fr={"12": 12, "2,5": 2.5, "1.000": None, "douze": None},
)
def test_numbers(language, text, expected):
    assert values(text, "number", language) == listed(expected)


@cases(
    en={
        "at seven": "07:00 19:00",
        "three o'clock": "15:00 03:00",
        "7:30 p.m.": "19:30",
        "seven thirty in the morning": "07:30",
        "nine oh five pm": "21:05",
        "a quarter to twelve am": "23:45",
        "twenty-five past six in the evening": "18:25",
        "half eight tonight": "20:30",
        "half-past 6 pm": "18:30",
        "9-11": None,
        "12 am": "00:00",
        "09:15": "09:15",
        "fourteen hundred hours": "14:00",
        "noon": "12:00",
        "in 8 hours": "17:00",
        "half an hour ago": "08:30",
        "now": "09:00",
        "two hours": None,
        "two to four": None,
        "9 until 11": None,
        "25:00": None,
        "7:75": None,
    },
    de={
        "um halb acht abends": "19:30",
        "viertel vor neun morgens": "08:45",
        "fünf vor halb drei nachmittags": "14:25",
        "dreiviertel acht": "07:45 19:45",
        "14.30 Uhr": "14:30",
        "achtzehn Uhr fünf": "18:05",
        "in einer Stunde": "10:00",
    },
    ja={
        "四時から": "16:00 04:00",
        "午前十時半": "10:30",
        "夜の八時十五分": "20:15",
        "午後三時五分前": "14:55",
        "１８：００": "18:00",
        "三十分後": "09:30",
        "三時間": None,
        "九時から十一時": None,
    },
)
def test_times(language, text, expected):
    assert values(text, "time", language) == listed(expected)


@cases(
    en={
        "the day after tomorrow": "2022-03-17",
        "tommorow": "2022-03-16",
        "tomorrow's": "2022-03-16",
        "in two weeks' time": "2022-03-29",
        "on Monday": "2022-03-21",
        "next Friday": "2022-03-25 2022-03-18",
        "last Thursday": "2022-03-10",
        "Friday next week": "2022-03-25",
        "a week from Thursday": "2022-03-24",
        "Wednesday in two weeks": "2022-03-30",
        "three days ago": "2022-03-12",
        "June fifth": "2022-06-05",
        "the twenty-first of May, nineteen eighty four": "1984-05-21",
        "June 5, 2021": "2021-06-05",
        "June five twenty twenty": "2020-06-05",
        "the 31st": "2022-03-31",
        "February 29": "2024-02-29",
        "3/4/2023": "2023-03-04 2023-04-03",
        "25/12/23": "2023-12-25",
        "2023-03-04": "2023-03-04",
        "next week": "2022-W12",
        "this weekend": "2022-03-19/2022-03-20",
        "next month": "2022-04",
        "last year": "2021",
        "the end of the month": "2022-03-31",
        "February 30": None,
        "the day before Christmas": None,
        "first Wednesday of each month": None,
        "Monday to Friday": None,
        "June 5 to 10": None,
        "in a million years": None,
    },
    de={
        "übermorgen": "2022-03-17",
        "heute morgen": "2022-03-15",
        "am dritten Mai": "2022-05-03",
        "3. Mai 2021": "2021-05-03",
        "3.5.2021": "2021-05-03",
        "nächste Woche Freitag": "2022-03-25",
        "vor drei Tagen": "2022-03-12",
        "Montagabend": "2022-03-21",
        "Ende April": "2022-04-30",
    },
    ja={
        "あさって": "2022-03-17",
        "来週の火曜日": "2022-03-22",
        "六月五日": "2022-06-05",
        "二〇二五年一月二日": "2025-01-02",
        "令和五年四月一日": "2023-04-01",
        "来月の三日": "2022-04-03",
        "三日後": "2022-03-18",
        "月末": "2022-03-31",
        "去年": "2021",
    },
)
def test_dates(language, text, expected):
    assert values(text, "date", language) == listed(expected)


@cases(
    en={
        "tomorrow at 7 pm": "2022-03-16T19:00:00+01:00",
        "tonight at eight": "2022-03-15T20:00:00+01:00",
        "ten on Friday morning": "2022-03-18T10:00:00+01:00",
        "June 5 at 3": "2022-06-05T15:00:00+02:00 2022-06-05T03:00:00+02:00",
        "June 5 at 10:30 am": "2022-06-05T10:30:00+02:00",
        "3 pm on June 5": "2022-06-05T15:00:00+02:00",
        "tomorrow 16": "2022-03-16T16:00:00+01:00",
        "Monday at 7:15 pm": "2022-03-21T19:15:00+01:00",
        "June 5 2021": "2021-06-05",
        "June twenty one": "2022-06-21",
        "May twenty-first": "2022-05-21",
        "3/4/2023": "2023-03-04 2023-04-03",
        "at 8 am": "2022-03-16T08:00:00+01:00",
        "in twenty minutes": "2022-03-15T09:20:00+01:00",
        "tomorrow": "2022-03-16",
    },
    de={
        "morgen früh um sieben": "2022-03-16T07:00:00+01:00",
        "heute Abend um acht": "2022-03-15T20:00:00+01:00",
    },
    ja={"明日の午後三時": "2022-03-16T15:00:00+01:00", "今夜八時": "2022-03-15T20:00:00+01:00"},
)
def test_dates_with_times(language, text, expected):
    assert values(text, "datetime", language) == listed(expected)


@cases(
    en={
        "for three hours": "PT3H",
        "an hour and a half": "PT1H30M",
        "half an hour": "PT30M",
        "a quarter of an hour": "PT15M",
        "2 hours and 5 minutes": "PT2H5M",
        "twenty second": "PT20S",
        "a ten-minute": "PT10M",
        "two weeks": "P14D",
        "1.5 years": "P1Y6M",
        "two hours to three hours": None,
        "two days ago": None,
    },
    de={"anderthalb Stunden": "PT1H30M", "eine halbe Stunde": "PT30M", "eine Viertelstunde": "PT15M"},
    ja={"一時間半": "PT1H30M", "半日": "PT12H", "三ヶ月": "P3M", "十日間": "P10D"},
)
def test_durations(language, text, expected):
    assert values(text, "duration", language) == listed(expected)


@cases(
    en={
        "$1,200.50": (1200.5, "USD"),
        "five pounds twenty": (5.2, "GBP"),
        "ten dollars and five cents": (10.05, "USD"),
        "50p": (0.5, "GBP"),
        "two grand": (2000, None),
        "a dollar": (1, "USD"),
        "20 CHF": (20, "CHF"),
    },
    de={"12,99 €": (12.99, "EUR"), "drei Euro fünfzig": (3.5, "EUR")},
    ja={"三千五百円": (3500, "JPY"), "￥1,000": (1000, "JPY")},
)
def test_money(language, text, expected):
    assert values(text, "money", language) == [{"amount": expected[0], "currency": expected[1]}]


@cases(
    en={
        "oh seven double two": "0722",
        "double oh seven": "007",
        "twelve thirty-four": "1234",
        "five five, um, five": "555",
        "+44 (20) 7946-0958": "+442079460958",
        "one to three": None,
        "18.5": None,
    },
    de={"null sieben zwo doppel drei": "07233"},
    ja={"ゼロ九ゼロの一二三四": "0901234"},
)
def test_digit_strings(language, text, expected):
    assert values(text, "digits", language) == listed(expected)


@cases(
    en={
        "s m i t h": "SMITH",
        "A-N-N-A": "ANNA",
        "b as in boy, e, double l": "BELL",
        "j o n e s": "JONES",
        "Smith, s m i t h": "SMITH",
        "alpha bravo one two": "AB12",
        "smith": None,
    },
    de={"M wie Martha, Anton, Ypsilon": "MAY"},
    ja={"エー・ビー・三": "AB3"},
)
def test_spelled_words(language, text, expected):
    assert values(text, "spelled", language) == listed(expected)


@pytest.mark.parametrize(
    ("language", "kind", "said", "expected"),
    [
        ("en", "date", ["june fifth", "sixth"], "2022-06-06"),
        ("en", "date", ["june fifth", "july"], "2022-07-05"),
        ("en", "date", ["the 5th of june 2023", "the 6th", "july"], "2023-07-06"),
        ("en", "date", ["june fifth", "tomorrow"], "2022-03-16"),
        ("en", "date", ["june fifth", "monday"], "2022-03-21"),
        ("ja", "date", ["六月五日", "六日"], "2022-06-06"),
        ("en", "time", ["seven thirty pm", "eight"], "20:00"),
        ("en", "time", ["seven thirty pm", "forty five"], "19:45"),
        ("en", "time", ["seven pm", "am"], "07:00"),
        ("en", "duration", ["three hours", "four"], "PT4H"),
        ("en", "duration", ["three hours", "ten minutes"], "PT10M"),
        ("en", "digits", ["oh seven one two three four", "four three"], "071243"),
        ("en", "digits", ["one two three four", "nine eight seven six"], "9876"),
        ("en", "number", ["150", "90"], 90),
    ],
)
def test_a_partial_repair_keeps_the_rest(language, kind, said, expected):
    assert values(said[-1], kind, language, replaced=said[:-1]) == [expected]


def test_a_repair_to_a_lone_separator_has_no_value():
    assert not values("-", "date", replaced=["friday"])


def test_direction_chooses_the_monday_and_without_one_both_are_given():
    assert values("monday", "date", direction="past") == ["2022-03-14"]
    assert values("monday", "date", direction=None) == ["2022-03-21", "2022-03-14"]


def test_british_dates_put_the_day_first():
    assert values("3/4/2023", "date", "en-GB") == ["2023-04-03", "2023-03-04"]


def test_hours_really_pass_when_the_clocks_change():
    eve = datetime(2022, 3, 26, 23, tzinfo=ZoneInfo("Europe/Berlin"))
    assert values("in five hours", "datetime", now=eve) == ["2022-03-27T05:00:00+02:00"]


def in_kanji(number):
    for scale, name in ((10**8, "億"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= scale:
            count, rest = divmod(number, scale)
            return ("" if count == 1 and scale < 10**4 else in_kanji(count)) + name + in_kanji(rest)
    return " 一二三四五六七八九"[number].strip()


def in_english(number):
    for scale, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= scale:
            return f"{in_english(number // scale)} {name} {in_english(number % scale)}"
    ones = " one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    small = f"{ones} sixteen seventeen eighteen nineteen".split(" ")
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    return small[number] if number < 20 else f"{tens[number // 10 - 2]} {small[number % 10]}"


@given(st.integers(1, 999_999_999))
def test_any_number_in_words_reads_back(number):
    assert values(in_english(number), "number") == [number]
    assert values(in_kanji(number), "number", "ja") == [number]


@pytest.mark.parametrize("language", ["en", "de", "ja"])
@given(data=st.data())
def test_any_row_of_value_words_gives_values_or_none(language, data):
    words = [*sorted(vocabulary(language_for(language))), "0", "31", "1.5", "2024", "9" * 30, "x"]
    text = " ".join(data.draw(st.lists(st.sampled_from(words), min_size=1, max_size=6)))
    for kind in STYLES:
        found = values(text, kind, language)
        assert found is None or (found and None not in found)


def test_words_of_a_sort_share_a_class():
    sorts = ["two ninety", "first twelfth", "june dec", "monday friday", "today yesterday", "hour weeks"]
    classes = [{word_class(word, "en") for word in sort.split()} for sort in sorts]
    assert all(len(found) == 1 for found in classes)
    assert len(set.union(*classes) & set(range(1, WORD_CLASSES))) == len(sorts)
    assert word_class("三", "ja") == word_class("einundzwanzig", "de-CH") == word_class("two", "en")
    assert word_class("table", "en") == word_class("am", "en") == word_class("two", "fr") == 0


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("duration", ".5 hours", "PT30M"),
        ("duration", "3 hrs. 5 min", "PT3H5M"),
        ("time", "in .5 hours", "09:30"),
        ("money", "$.50", {"amount": 0.5, "currency": "USD"}),
        ("money", "USD. 50", None),
    ],
)
def test_a_dot_before_digits_is_a_point_unless_it_ends_an_abbreviation(kind, text, expected):
    assert values(text, kind) == listed(expected)


def test_the_dot_after_a_word_that_examples_pass_over_makes_no_half():
    flats = infer([Sample(words_of(f"apt {number}"), number) for number in (3, 12, 7)], language_for("en"))
    assert flats.resolve(words_of("apt 5"), NOW).values == [5]
    assert flats.resolve(words_of("apt. 5"), NOW) is None


@cases(
    en={
        "a week on friday": "2022-03-25",
        "two weeks from tomorrow": "2022-03-30",
        "three weeks today": "2022-04-05",
        "friday week": "2022-03-25",
        "tomorrow fortnight": "2022-03-30",
        "a week last friday": "2022-03-04",
        "two weeks starting friday": None,
        "a week until friday": None,
        "friday for a week": None,
        "the week of monday": None,
        "two days on friday": None,
        "last 5 weeks": None,
    },
    ja={"金曜日の週": None},
)
def test_weeks_are_counted_on_from_a_day(language, text, expected):
    assert values(text, "date", language) == listed(expected)


@cases(
    en={
        "a timer for [two hours *and ten minutes] please": True,
        "wait [an hour *and a half] then call": True,
        "send [five pounds *and twenty pence] to mum": True,
        "send [£5 *and 20p]": True,
        "come [a week *from friday] at two": True,
        "come [two weeks *on monday]": True,
        "[ten days *from the third] of june": True,
        "at [ten *past six] two people": True,
        "at [quarter *to six]": True,
        "it is [two hundred *and five] miles": True,
        "between two *and three": False,
        "monday *and tuesday": False,
        "from monday *to friday": False,
        "from ten *to six": False,
        "after ten *and twenty": False,
        "two hours *and four people": False,
        "three days *and two nights": False,
        "five dollars *and two coffees": False,
        "two hours *on friday": False,
        "a week *from boston": False,
        "stay for a week *from friday": False,
        "at this *point five are left": False,
        "two *and": False,
    },
    de={"[zwei stunden *und zehn minuten] lang": True, "um [viertel *vor acht]": True},
)
def test_one_value_may_run_across_a_linking_word(language, text, expected):
    def count(mark):
        return len(words_of(re.sub(r"[][*]", "", text.partition(mark)[0])))

    found = value_across(words_of(re.sub(r"[][*]", "", text)), count("*"), language)
    assert found == (range(count("["), count("]")) if expected else range(0))
