"""A value that runs across a linking word is one span, though no example has one like it."""

import pytest

from reibun import Extractor
from tests.core.bots import bot
from tests.markup import corpus, example, marked

ERRANDS = corpus(
    timer=[
        "set a timer for [ten minutes](length)",
        "timer for [two hours](length) please",
        "start a [five minute](length) timer",
    ],
    pay=["send [five pounds](amount) to [anna](who)", "pay [tom](who) [twenty pounds](amount)"],
    give=["give [5](dose) mg", "give her [20](dose) mg", "administer [2.5](dose) mg"],
    stay=[
        "a room for [two nights](stay) from [monday](day)",
        "i need a room on [friday](day)",
        "a room for [a week](stay)",
    ],
)


def answer(extractor, wanted):
    result = extractor.extract(example(wanted)["text"], now="2027-03-02T09:00")
    assert marked(result) == wanted
    return [span.value for span in result.spans]


@pytest.mark.parametrize(
    ("wanted", "value"),
    [
        ("set a timer for [two hours and ten minutes](length)", "PT2H10M"),
        ("timer for [an hour and a half](length)", "PT1H30M"),
        ("send [five pounds and twenty pence](amount) to [anna](who)", {"amount": 5.2, "currency": "GBP"}),
        ("give [.5](dose) mg", 0.5),
        ("a room for [a week](stay) from [friday](day)", "P7D"),
    ],
)
def test_a_length_or_a_sum_keeps_all_its_parts_and_no_more(wanted, value):
    assert answer(Extractor(ERRANDS), wanted)[0] == value


def test_a_date_keeps_the_weeks_that_are_counted_from_it():
    assert answer(bot("tables"), "book a table [a week from friday](day)") == ["2027-03-12"]


def test_examples_that_mark_only_counts_still_get_both():
    timers = corpus(
        timer=[
            "set a timer for [ten](minutes) minutes",
            "timer for [two](hours) hours please",
            "set a timer for [three](hours) hours",
            "count down [five](minutes) minutes",
        ]
    )
    wanted = "set a timer for [four](hours) hours and [twenty](minutes) minutes"
    assert answer(Extractor(timers), wanted) == [4, 20]
