from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.distance import WordDistance
from reibun.examples import as_example
from reibun.extractor import Extractor
from reibun.settings import Settings
from reibun.store import ExampleStore
from reibun.thesaurus import Thesaurus
from reibun.tokens import tokenize
from reibun.whole import WholeExamples
from tests.markup import corpus, example

each_method = pytest.mark.parametrize("method", ["sentence", "continuous", "segmented"])
chained_methods = pytest.mark.parametrize("method", ["continuous", "segmented"])

TRAVEL = corpus(
    fly=["i want to fly to [oslo](destination:city)", "show flights from [rome](origin:city)"],
    weather=["what is the weather like on [monday](date)", "will it rain [tomorrow](date)"],
    play=["please play some music by [miles davis](artist) for me"],
)


def stored(examples, thesaurus=None, **options):
    settings = Settings(**options)
    distance = WordDistance(thesaurus and Thesaurus.from_tree(thesaurus), settings)
    whole = WholeExamples(ExampleStore(), distance)
    for each in map(as_example, examples):
        edit(whole, each, is_addition=True)
    return whole


def edit(whole, each, *, is_addition):
    if each.id in whole._examples:
        whole.remove(whole._examples.pop(each.id))
    if is_addition:
        whole._examples.put(each)
        whole.add(each)


def read(whole, text, method, **context):
    """The intents, and each phrase with its label."""
    tokens = tokenize(text)
    parts = whole.align(tokens, method, **context).parts
    phrases = [(tokens.quote(each.first, each.last), each.label) for part in parts for each in part.mentions]
    return [name for part in parts for name in part.intents], phrases


@each_method
@pytest.mark.parametrize(
    ("text", "artist"),
    [
        ("please play some music by ella fitzgerald for me", "ella fitzgerald"),
        ("please play some music by björk for me", "björk"),
        ("please play some music by nusrat fateh ali khan for me", "nusrat fateh ali khan"),
        ("please play some music by um ella fitzgerald uh for me", "ella fitzgerald"),
    ],
)
def test_a_new_phrase_is_detected_whatever_its_length(method, text, artist):
    assert read(stored(TRAVEL), text, method) == (["play"], [(artist, "artist")])


@each_method
def test_a_common_word_in_the_place_of_a_phrase_is_one(method):
    assert read(stored(TRAVEL), "will it rain today", method) == (["weather"], [("today", "date")])


@each_method
def test_a_stored_phrase_takes_the_role_that_its_context_gives(method):
    whole = stored(corpus(fly=["fly to [oslo](destination)", "fly from [rome](origin)"]))
    assert read(whole, "fly to rome", method) == (["fly"], [("rome", "destination")])


@each_method
def test_a_listed_phrase_is_extracted_under_any_label_of_its_type(method):
    whole, city = stored(TRAVEL), "the city that is to be"
    assert (city, "origin") not in read(whole, f"show flights from {city}", method)[1]
    assert read(whole, f"show flights from {city}", method, listed=[(3, 9, "city")])[1] == [(city, "origin")]
    assert read(whole, f"fly to {city}", method, listed=[(2, 8, "city")])[1] == [(city, "destination")]


@each_method
def test_a_listed_phrase_inside_a_thesaurus_word_is_not_one(method):
    whole = stored(
        [example("[大阪](city)の天気を教えて", "weather")], {"地名": ["東京都", "大阪"]}, language="ja"
    )
    assert read(whole, "東京都の天気を教えて", method, listed=[(1, 3, "city")])[1] == [("東京都", "city")]


@each_method
def test_a_thesaurus_word_of_several_characters_acts_as_one_word(method):
    rooms = {"部屋": ["第一会議室", "応接室"]}
    whole = stored([example("[応接室](room)を予約", "reserve")], rooms, language="ja")
    (match, *_) = whole.align(tokenize("第一会議室を予約"), method, explain=True).matches
    step = match.pieces[0].steps[0]
    assert (step.move, step.text, step.example_text, step.cost) == ("substitute", "第一会議室", "応接室", 1.5)
    assert read(whole, "第一会議室を予約", method) == (["reserve"], [("第一会議室", "room")])


@each_method
def test_the_thesaurus_changes_the_answer(method):
    examples = corpus(reserve=["book the room"], cancel=["cancel the room"])
    for intent, known in [("reserve", "book"), ("cancel", "cancel")]:
        assert read(stored(examples, {"verb": [known, "zap"]}), "zap the room", method)[0] == [intent]


@each_method
@pytest.mark.parametrize(
    ("setting", "text", "answers"),
    [
        ("deletion", "turn the lamp", {0.1: ["lamp"], 9: ["fan"]}),
        ("insertion", "turn zqx the vvk fan", {9: [], 1.5: ["fan"]}),
        ("unknown_distance", "turn zqx vvk", {1: ["fan"], 9: []}),
        ("threshold", "turn the zqx", {0.5: [], 1.4: ["fan"]}),
    ],
)
def test_each_setting_changes_the_answer(method, setting, text, answers):
    examples = corpus(fan=["turn the fan"], lamp=["could you turn off the big lamp"])
    for value, intents in answers.items():
        assert read(stored(examples, **{"threshold": 1.4, setting: value}), text, method)[0] == intents


@each_method
def test_an_input_like_no_example_is_declined_and_explain_shows_the_nearest(method):
    alignment = stored(TRAVEL).align(tokenize("zqx vvk jjw"), method, explain=True)
    assert alignment.parts == []
    assert [match.chosen for match in alignment.matches] == [False] * 3


@each_method
def test_an_example_with_nothing_in_it_declines_its_like(method):
    whole = stored([*TRAVEL, example("what is the meaning of life", intents=[])])
    assert read(whole, "what is the meaning of it", method) == ([], [])


@each_method
def test_no_examples_and_no_words_give_no_parts(method):
    assert read(stored([]), "hello", method) == read(stored(TRAVEL), " ", method) == ([], [])


@chained_methods
def test_two_requests_in_one_breath_need_no_combined_example(method):
    tokens = tokenize("i want to fly to lima and will it rain tomorrow")
    parts = stored(TRAVEL).align(tokens, method).parts
    assert [(list(part.intents), [each.label for each in part.mentions]) for part in parts] == [
        (["fly"], ["destination"]),
        (["weather"], ["date"]),
    ]
    assert tokens.quote(parts[1].first, parts[1].last) == "will it rain tomorrow"


def test_segmented_uses_a_part_of_an_example_with_that_parts_intent():
    both = example(
        "i want to fly to [oslo](city) and then tell me if it will rain [today](date)", "rain", "fly"
    )
    whole = stored([both, *corpus(fly=["can i fly"], rain=["will it rain"])])
    assert read(whole, "i want to fly to lima", "segmented") == (["fly"], [("lima", "city")])
    assert read(whole, "i want to fly to lima", "continuous") != (["fly"], [("lima", "city")])


@each_method
def test_intents_that_are_not_allowed_count_as_not_stored(method):
    whole = stored(corpus(reserve=["book the room"], cancel=["cancel the room"]))
    assert read(whole, "book the room", method, allowed_intents=["cancel"])[0] == ["cancel"]
    assert read(whole, "book the room", method, allowed_intents=[])[0] == []


@each_method
def test_an_expected_label_is_preferred_but_filters_nothing(method):
    examples = [example("[two](people)"), example("[four](hour)"), *TRAVEL]
    whole = stored(examples, {"number": ["two", "three", "four"]})
    for label in ("people", "hour"):
        assert read(whole, "three", method, expected=[label]) == ([], [("three", label)])
    assert read(whole, "will it rain tomorrow", method, expected=["people"])[0] == ["weather"]


@each_method
def test_what_the_nearest_example_leaves_unannotated_comes_from_others(method):
    wanted = (["fly"], [("lima", "destination")])
    without_spans = {"text": "i want to fly to lima now", "intents": ["fly"]}
    without_intents = example("i want to fly to [lima](destination) now")
    partly = example("i want to fly to lima now", "fly", annotated=["date"])
    for nearest in (without_spans, without_intents, partly):
        assert read(stored([*TRAVEL, nearest]), "i want to fly to lima", method) == wanted


@each_method
def test_confidence_falls_with_distance(method):
    whole = stored(TRAVEL)
    exact, far = (
        whole.align(tokenize(text), method).parts[0] for text in ("will it rain tomorrow", "will it zqx vvk")
    )
    assert 1 == exact.intents["weather"] > far.intents["weather"] > 0
    assert 1 == exact.mentions[0].confidence > far.mentions[0].confidence > 0


@each_method
def test_explain_accounts_for_every_word_and_every_cost(method):
    text = "Um 🙂 what is the weather on Friday"
    matches = stored(TRAVEL).align(tokenize(text), method, explain=True).matches
    steps = [step for match in matches if match.chosen for step in match.pieces[0].steps]
    assert " ".join(text[step.start : step.end] for step in steps if step.text) == text
    assert ("delete", "like") in [(step.move, step.example_text) for step in steps]
    assert sum(not match.chosen for match in matches) == 3
    for match in matches:
        total = sum(step.cost for step in match.pieces[0].steps) + sum(match.other_costs.values())
        assert match.cost == pytest.approx(total, abs=1e-3)


POOL = [
    *map(as_example, TRAVEL),
    as_example(example("will it zqx [tomorrow](date)", "other")),
    as_example(
        example("well, show flights from [bern](origin:city) and then play some music", "fly", "play")
    ),
]


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(POOL)), max_size=12))
def test_answers_depend_on_the_content_and_not_on_the_edits_that_led_to_it(edits):
    def answers(whole):
        return [
            whole.align(tokenize(text), method, explain=True)
            for text in ("will it vvk tomorrow", "show flights from oslo and play some music")
            for method in ("sentence", "continuous", "segmented")
        ]

    edited, kept = stored(POOL[:2]), {each.id: each for each in POOL[:2]}
    answers(edited)
    for is_addition, each in edits:
        edit(edited, each, is_addition=is_addition)
        kept.pop(each.id, None)
        kept |= {each.id: each} if is_addition else {}
    assert answers(edited) == answers(stored(kept[key] for key in sorted(kept)))


def test_removed_examples_do_not_pile_up():
    whole = stored(TRAVEL)
    for number in range(600):
        passing = as_example(example(f"count to {number}", "count"))
        edit(whole, passing, is_addition=True)
        assert read(whole, passing.text, "sentence")[0] == ["count"]
        edit(whole, passing, is_addition=False)
    assert len(whole._stores[False].vocabulary.numbers) < 300


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "well, the time is, from two o'clock for three hours, please reserve"),
        ("ja", "えーとですね時間はですね二時から三時間予約してください"),
    ],
)
@chained_methods
def test_the_papers_sentence_is_put_together_from_the_demos_examples(method, language, text):
    demo = files("reibun_app") / "demo" / language
    extractor = Extractor.from_file(
        demo / "examples.jsonl",
        entities=demo / "entities.json",
        thesaurus=demo / "thesaurus.json",
        language=language,
    )
    assert [(each.label, each.value) for each in extractor.extract(text, method=method).features] == [
        ("y", "time"),
        ("time", "1400"),
        ("senseform", "time_from"),
        ("time", 3),
        ("senseform", "time_interval_of"),
        ("x", "reserving(action)"),
    ]
