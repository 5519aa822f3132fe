"""The promises about stored sentences and edits, in a project that is rebuilt and in one that isn't."""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reibun import Extractor
from reibun.examples import as_example
from reibun.extractor import SMALL
from reibun.fragment import vocabulary
from reibun.whole import WholeExamples
from tests.core.bots import TABLES, TRIPS, bot, many_trips, said
from tests.markup import corpus, example, intents, marked

PROBES = [
    "fly to quito from oslo",
    "i need a flihgt to rome, no, to lima on tuesday",
    "rent a van in bergen and how many bags can i take",
    "is it raining in the big apple",
    "zzgrk",
]
METHODS = ["fragment", "sentence", "continuous", "segmented"]


@pytest.fixture(params=["small", "large"])
def extractor(request):
    extractor = Extractor(TRIPS if request.param == "small" else many_trips())
    assert extractor.is_small == (request.param == "small")
    return extractor


def answers(extractor):
    return [extractor.extract(text, method=method, explain=True) for text in PROBES for method in METHODS]


def edit(extractor, between=lambda: None):
    for change in (
        lambda: extractor.add(example("rent a [car](vehicle) in [oslo](place:city)", "rent")),
        lambda: extractor.remove(as_example(TRIPS[1]).id),
        lambda: extractor.add_values("city", {"New York": ["big apple"]}),
        lambda: extractor.set_thesaurus({"vehicle": {"road": ["car", "van"]}}),
        lambda: extractor.add(example("fly from [oslo](origin:city) to [rome](stop:city)", "hop")),
        lambda: extractor.add(TRIPS[1]),
    ):
        change()
        between()
    return extractor


def test_every_stored_sentence_returns_its_annotation(extractor):
    for stored in extractor.examples.values():
        result = extractor.extract(stored.text.upper())
        assert intents(result) == list(stored.intents)
        assert [(span.start, span.end, span.label) for span in result.spans] == [
            (span.start, span.end, span.label) for span in stored.spans
        ]


def test_a_new_intent_and_label_show_at_once_and_go_with_their_example(extractor):
    added = extractor.add(example("rent a [car](vehicle) for the weekend", "rent"))
    for text in ("rent a car for the weekend", "please rent a car for this weekend"):
        result = extractor.extract(text)
        assert (intents(result), said(result)) == (["rent"], [("vehicle", "car")])
    assert extractor.pending_edits == (0 if extractor.is_small else 1)
    assert extractor.remove(added.id)
    assert not extractor.remove(added.id)
    result = extractor.extract(added.text)
    assert "rent" not in intents(result)
    assert "vehicle" not in dict(said(result))


def test_a_changed_example_shows_at_once(extractor):
    count = len(extractor.examples)
    extractor.add(example("is my [suitcase](item) too heavy", "weight"))
    assert len(extractor.examples) == count
    for text in ("is my suitcase too heavy", "is my suitcase too heavy now"):
        result = extractor.extract(text)
        assert (intents(result), said(result)) == (["weight"], [("item", "suitcase")])


def test_an_intent_of_the_base_goes_with_its_last_example(extractor):
    for key in [key for key, stored in extractor.examples.items() if stored.intents == ("bags",)]:
        extractor.remove(key)
    assert intents(extractor.extract("how many bags can i take")) == []


def test_a_list_entry_shows_at_once(extractor):
    def values():
        return [span.value for span in extractor.extract("i need a flight to the smoke").spans]

    assert "London" not in values()
    extractor.add_values("city", {"London": ["the smoke"]})
    assert values() == ["London"]
    extractor.set_entity("city", {"Sydney": ["the smoke"]})
    assert values() == ["Sydney"]
    extractor.remove_values("city", ["Sydney"])
    assert "Sydney" not in values()


def test_a_closed_list_shuts_out_other_phrases_until_it_is_deleted(extractor):
    extractor.set_entity("city", {"values": {"Oslo": []}, "closed": True})
    assert said(extractor.extract("fly from oslo to quito")) == [("origin", "oslo")]
    extractor.set_entity("city", None)
    assert said(extractor.extract("fly from oslo to quito")) == [("origin", "oslo"), ("destination", "quito")]


def test_a_thesaurus_word_shows_at_once(extractor):
    text = "portmanteau ponderous"
    assert intents(extractor.extract(text)) == []
    extractor.set_thesaurus(
        {"thing": {"case": ["suitcase", "portmanteau"]}, "quality": {"weight": ["heavy", "ponderous"]}}
    )
    assert intents(extractor.extract(text)) == ["bags"]
    extractor.set_thesaurus(None)
    assert intents(extractor.extract(text)) == []


def test_requests_between_edits_change_no_answer(extractor):
    quiet = edit(Extractor(extractor.examples.values()))
    assert answers(edit(extractor, lambda: answers(extractor))) == answers(quiet)


def test_earlier_requests_change_no_answer_even_when_the_word_cache_is_emptied(extractor, monkeypatch):
    fresh = answers(Extractor(extractor.examples.values()))
    monkeypatch.setattr(vocabulary, "_MOST_CACHED_WORDS", 5)
    for at in range(40):
        extractor.extract(f"fly to {'xyz'[at % 3] * at}ville quito van", entities={"town": {"van": []}})
    assert answers(extractor) == fresh


def test_once_rebuilt_only_the_content_matters(extractor):
    edit(extractor).rebuild()
    shuffled = random.Random(1).sample(list(extractor.examples.values()), len(extractor.examples))
    assert answers(
        Extractor(shuffled, entities=extractor.entities, thesaurus=extractor.thesaurus)
    ) == answers(extractor)


def test_a_project_that_has_shrunk_to_small_depends_on_its_content_alone():
    extractor = Extractor(list(Extractor(many_trips()).examples.values())[: SMALL + 1])
    extractor.remove(next(iter(extractor.examples)))
    assert extractor.is_small
    assert answers(extractor) == answers(Extractor(extractor.examples.values()))


def test_a_project_grows_from_nothing():
    extractor = Extractor()
    assert intents(extractor.extract("fly to oslo")) == []
    for each in TRIPS:
        extractor.add(each)
    assert answers(extractor) == answers(bot("trips"))


def test_edits_work_on_an_empty_base_that_long_lists_make_large():
    extractor = Extractor(entities={"city": {f"town{at}": [] for at in range(5001)}})
    assert not extractor.is_small
    for each in TRIPS:
        extractor.add(each)
    result = extractor.extract("i need a flight to town77")
    assert (intents(result), said(result)) == (["fly"], [("destination", "town77")])


def test_a_large_project_survives_losing_every_example():
    extractor = Extractor(TRIPS, entities={"city": {f"town{at}": [] for at in range(5001)}})
    for key in list(extractor.examples):
        extractor.remove(key)
    assert not any(result.intents for result in answers(extractor))


def edited_answers():
    return b"\n".join(result.to_json() for result in answers(edit(Extractor(many_trips()))))


def test_another_process_gives_the_same_answers_from_cached_kernels():
    here = edited_answers()
    script = (
        "import sys; from numba.core import event\n"
        "from tests.core.test_extractor import edited_answers\n"
        "with event.install_recorder('numba:compile') as compiled:\n"
        "    sys.stdout.buffer.write(edited_answers())\n"
        "assert not compiled.buffer"
    )
    there = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "4711"},
        capture_output=True,
    )
    assert there.returncode == 0, there.stderr.decode()
    assert there.stdout == here


def test_threads_extract_while_another_edits(extractor):
    def ask(at):
        return said(extractor.extract(f"i need a flight from oslo to lima on friday{'!' * (at % 3)}"))

    alone = edit(Extractor(extractor.examples.values()))
    with ThreadPoolExecutor(4) as pool:
        editing = pool.submit(edit, extractor)
        assert all(("origin", "oslo") in spans for spans in pool.map(ask, range(100)))
        assert answers(editing.result()) == answers(alone)


@pytest.mark.parametrize("new_thesaurus", [None, {"town": ["lima", "quito"]}])
def test_requests_and_edits_go_on_while_a_method_is_indexed(monkeypatch, new_thesaurus):
    extractor, alone, index = Extractor(many_trips()), Extractor(many_trips()), WholeExamples.index
    stored = many_trips()[:2]

    def edit_and_ask(extractor):
        extractor.add(example("rent a [van](vehicle) in [oslo](place:city)", "rent"))
        extractor.add({**stored[0], "intents": ["hop"]})
        extractor.remove(as_example(stored[1]).id)
        if new_thesaurus:
            extractor.set_thesaurus(new_thesaurus)
        return extractor.extract(PROBES[0])

    def interrupted(*arguments):
        monkeypatch.undo()
        assert pool.submit(edit_and_ask, extractor).result(timeout=30) == edit_and_ask(alone)
        return index(*arguments)

    monkeypatch.setattr(WholeExamples, "index", interrupted)
    with ThreadPoolExecutor(1) as pool:
        assert intents(extractor.extract(PROBES[2], method="continuous"))[0] == "rent"
    for text in (*PROBES, *(f"{each['text']} please" for each in stored)):
        own, expected = (each.extract(text, method="sentence", explain=True) for each in (extractor, alone))
        assert own == expected


def test_what_a_caller_does_to_a_result_stays_out_of_the_next():
    stored = example("go [home](place)", "go")
    stored["spans"][0]["value"] = {"street": ["elm"]}
    extractor = Extractor([stored])
    extractor.extract("go home").spans[0].value["street"].clear()
    assert extractor.extract("go home").spans[0].value == {"street": ["elm"]}


def test_a_phrase_may_be_longer_than_ten_words():
    known = "we are out of milk and eggs so buy some on your way home tonight"
    new = "the plumber will come at noon and somebody has to open the back door for him"
    notes = [
        f"send a message saying [{known}](note)",
        "send a message saying [i am running late today](note)",
    ]
    extractor = Extractor(corpus(send=[*notes, "text [see you at the station](note)"], stop=["stop"]))
    for wanted in (f"text [{known}](note)", f"send a message saying [{new}](note)"):
        assert marked(extractor.extract(example(wanted)["text"])) == wanted


@pytest.mark.parametrize(
    "unmarked",
    [
        lambda text: {"text": text},
        lambda text: {"text": text, "intents": ["find"]},
        lambda text: {"text": text, "intents": ["find"], "spans": [], "annotated": ["area"]},
    ],
    ids=["text alone", "intent alone", "other label"],
)
def test_what_is_not_annotated_teaches_nothing_false(unmarked):
    texts = [
        f"{start} korean {end}" for start in ("find a", "i want", "any") for end in ("place", "food", "meal")
    ]
    extractor = Extractor(TABLES + [unmarked(text) for text in texts])
    for text in ("find a korean restaurant", "i want korean food"):
        result = extractor.extract(text)
        assert (intents(result), said(result)) == (["find"], [("cuisine", "korean")])


def test_spans_without_intents_do_not_teach_declining():
    extractor = Extractor(
        [*TABLES, *(example(f"find a [{food}](cuisine) place") for food in ("thai", "cuban", "irish"))]
    )
    assert intents(extractor.extract("find a greek place")) == ["find"]
    assert intents(extractor.extract("find a cuban place")) == ["find"]


def test_a_stored_span_without_a_value_takes_the_one_that_other_examples_give_its_phrase():
    valued = {"start": 0, "end": 4, "label": "action", "value": "reserve"}
    plain = {"start": 0, "end": 4, "label": "action"}
    extractor = Extractor(
        [
            {"text": "book a desk", "intents": ["book"], "spans": [valued]},
            {"text": "book a desk today", "intents": ["book"], "spans": [plain]},
        ]
    )
    assert [span.value for span in extractor.extract("book a desk today").spans] == ["reserve"]
