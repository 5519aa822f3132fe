import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.alignment import Alignment, Part
from reibun.examples import as_example
from reibun.tokens import tokenize
from tests.markup import example
from tests.phrases.books import book_of, mentions_in, phrase, request, resolve


def grouped(marked, *groups):
    stored = example(marked)
    for span, group in zip(stored["spans"], groups, strict=True):
        span["group"] = group
    return stored


ORDERS = [
    grouped("[two](count) [large](size) [pizzas](item) and [one](count) [cola](item)", 1, 1, 1, 2, 2),
    grouped("[salad](item), [three](count) of them, to [Elm St](address)", "a", "a", None),
]


@pytest.mark.parametrize(
    ("said", "groups"),
    [
        ("[one](count) [soup](item) [four](count) [small](size) [beers](item)", [0, 0, 1, 1, 1]),
        ("[soup](item), [two](count) of them, and [beer](item), [six](count) of them", [0, 0, 1, 1]),
        (
            "[soup](item) and [two](count) [beers](item) and [tea](item) to [Oak St](address)",
            [0, 1, 1, 2, None],
        ),
    ],
)
def test_spans_are_grouped_as_the_examples_are(said, groups):
    assert [span.group for span in resolve(book_of(ORDERS), said).spans] == groups


def test_a_count_follows_its_item_where_the_examples_have_it_so():
    book = book_of(
        [grouped("[ピザ](item)を[二枚](count)と[水](item)を[一本](count)", 0, 0, 1, 1)], language="ja"
    )
    result = resolve(book, "[茶](item)[三本](count)[パン](item)[四個](count)")
    assert [(span.value, span.group) for span in result.spans] == [("茶", 0), (3, 0), ("パン", 1), (4, 1)]


def test_spans_point_to_their_parts_first_intent_and_groups_stay_within_a_part():
    tokens, mentions = mentions_in("add [two](count) [colas](item) drop [tea](item)")
    parts = [Part(0, 3, {"add": 0.9, "polite": 0.6}, mentions[:2]), Part(3, 5, {"drop": 0.8}, mentions[2:])]
    result = book_of(ORDERS).resolve(tokens, Alignment(parts), request())
    assert [(intent.name, intent.start, intent.end) for intent in result.intents] == [
        ("add", 0, 13),
        ("polite", 0, 13),
        ("drop", 14, 22),
    ]
    assert [(span.intent, span.group) for span in result.spans] == [(0, 0), (0, 0), (2, 1)]


def test_a_negated_span_flags_all_its_features():
    tokens, (mention,) = mentions_in("not [thai](food)")
    mention.negated = True
    book = book_of([phrase("thai", "food", region="asia")])
    result = book.resolve(tokens, Alignment([Part(0, 2, {}, [mention])]), request())
    assert [item.negated for item in (*result.spans, *result.features)] == [True, True, True]


def test_a_partial_repair_merges_its_value_and_shows_what_was_withdrawn():
    tokens, (old, new) = mentions_in("[june fifth](date), no, [sixth](date)")
    new.replaces = old
    book = book_of([phrase("tomorrow", "date", "2019-01-02"), phrase("sixth", "date", "2019-01-06")])
    result = book.resolve(tokens, Alignment([Part(0, 6, {}, [new])], [old]), request())
    assert [(span.text, span.value) for span in result.spans] == [("sixth", "2022-06-06")]
    assert [(span.text, span.value) for span in result.withdrawn] == [("june fifth", "2022-06-05")]
    assert len(result.features) == 1


def test_a_recalled_example_is_put_on_the_inputs_offsets():
    stored = as_example(
        grouped("[two](count) [XL](size)[tees](item:product)", 7, 7, 7) | {"intents": ["buy"]}
    )
    result = book_of([stored]).recall(tokenize("  TWO   xltees"), stored, request())
    assert [(span.start, span.text, span.entity, span.group, span.intent) for span in result.spans] == [
        (2, "TWO", "count", 7, 0),
        (8, "xl", "size", 7, 0),
        (10, "tees", "product", 7, 0),
    ]


def test_changing_a_result_changes_nothing_stored():
    book = book_of([phrase("home", "place", {"id": 1})])
    resolve(book, "[home](place)").spans[0].value["id"] = 2
    assert resolve(book, "[home](place)").spans[0].value == {"id": 1}


TEXTS = st.sampled_from(
    ["from two", "from three", "to two", "two hours", "big room", "big one", "room", "monday"]
)
PHRASES = st.builds(
    lambda text, value, sense: phrase(text, "slot", value, **({"sense": sense} if sense else {})),
    TEXTS,
    st.sampled_from([None, "1400", 2, "large"]),
    st.sampled_from([None, "from", "to"]),
)


@given(st.lists(PHRASES, max_size=8), st.lists(PHRASES, max_size=4), st.randoms())
def test_answers_depend_on_content_and_not_on_edits(kept, dropped, random):
    def answers(book):
        texts = ("from four", "to two", "the big room", "room", "three hours", "friday")
        return [resolve(book, f"[{text}](slot)") for text in texts]

    edited = book_of()
    for stored in random.sample(kept + dropped, len(kept + dropped)):
        edited.add(stored)
    answers(edited)
    for stored in dropped:
        edited.remove(stored)
    assert answers(edited) == answers(book_of(kept))
