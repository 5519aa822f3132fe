"""What keeps a large project compact and its edits quick must change nothing that a user sees."""

import enum
import functools
import gc
import io
import sys
import weakref
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import varied
from reibun import EntityType, Extractor, tokens
from reibun.examples import as_example, settle
from reibun.extractor import SMALL
from reibun.fragment import pieces, voters
from reibun.fragment.habits import Habits
from reibun.fragment.runs import phrases_in
from reibun.store import ExampleStore
from tests.core.bots import ROOMS, TABLES, TRIPS, many_trips, said
from tests.core.fragment.models import model_of
from tests.core.test_extractor import answers
from tests.markup import example

TOWNS = {"city": [f"town{at}" for at in range(5001)]}
AWKWARD = [
    *TABLES[:3],
    *TRIPS[:4],
    ROOMS[1],
    {**TRIPS[0], "intents": ["hop"]},
    {**TRIPS[0], "text": TRIPS[0]["text"].upper(), "intents": ["hop"]},
    example("um, don't fly to [Lima](destination:city) instead of [oslo](origin:city)", "fly", "bags"),
    example("for [6](people)pax at [7](time)pm", "book"),
    example("[oslo](origin:city) then", expected=["origin"]),
    example("to [oslo](destination:city) now", annotated=["destination"]),
    {"text": "good morning oslo", "intents": ["greet"]},
    {"text": "to oslo maybe", "intents": ["fly"]},
    {"text": "oslo alone", "spans": [{"start": 0, "end": 4, "label": name} for name in ("zone", "area")]},
]
projects = st.lists(st.sampled_from(AWKWARD), max_size=20)


class Colour(enum.StrEnum):
    RED = "red"


@pytest.mark.parametrize(
    "value", ["\ud800", 10**5000, [1.0, True, None], Colour.RED, enum.IntEnum("A", "b").b], ids=type
)
def test_the_store_returns_any_metadata_as_it_was(value):
    store, stored = ExampleStore(), as_example({**TRIPS[0], "metadata": {"key": value}})
    store.put(stored)
    assert dict(store) == {stored.id: stored}


@settings(max_examples=25)
@given(projects, st.sampled_from([{}, {"city": ["oslo"]}]))
def test_a_base_holds_what_its_examples_would_teach_one_by_one(examples, entities):
    extractor = Extractor(iter(examples), entities=entities)
    settled, model = settle(map(as_example, examples)), extractor._ready()._model
    assert list(extractor.examples.items()) == list(settled.items())
    lessons = {key: model._teacher.lesson_of(each) for key, each in settled.items()}
    for lesson in lessons.values():
        lesson.hints[:] = [hint._replace(cost=round(hint.cost, 2)) for hint in lesson.hints]
    assert dict(model.lessons) == lessons
    habits, phrases = Habits(), Counter()
    for lesson in lessons.values():
        phrases.update((lesson.words[first:last], label) for first, last, label in lesson.spans)
        if not lesson.is_partial:
            habits.count(lesson, 1)
    assert vars(model.habits) == vars(habits)
    assert phrases_in(model.lessons.base, model.lessons.words) == phrases


@settings(max_examples=5)
@given(st.permutations([*AWKWARD, *TRIPS]))
def test_the_order_in_which_examples_and_their_rivals_arrive_changes_no_answer(examples):
    assert answers(Extractor(examples)) == answers(Extractor(settle(map(as_example, examples)).values()))


def test_a_build_holds_few_examples_at_a_time():
    alive, most = weakref.WeakValueDictionary(), 0

    def stream():
        nonlocal most
        for at, each in enumerate(map(as_example, many_trips())):
            alive[at], most = each, max(most, len(alive))
            yield each

    assert len(Extractor(stream()).examples) > SMALL
    assert most <= 3


@settings(max_examples=15)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(AWKWARD)), max_size=12))
def test_an_edit_leaves_the_inventory_as_a_look_at_everything_would(changes):
    extractor = Extractor(TRIPS[:2], entities=TOWNS)
    inventory = extractor._ready()._model.inventory

    def state():
        flags = inventory.has_intents, inventory.marks_bare_answers
        return inventory.labels.tolist(), inventory.labels_of_entity, inventory.leanings.tolist(), flags

    for is_added, each in changes:
        extractor.add(each) if is_added else extractor.remove(as_example(each).id)
        before = state()
        inventory.refresh()
        assert state() == before


def test_list_edits_leave_alone_the_lists_that_a_caller_gave_or_got():
    city, town = EntityType(values={"Oslo": ()}), EntityType(values={"Ely": ()})
    extractor = Extractor(TRIPS, entities={"city": city})
    extractor.set_entity("town", town)
    got = extractor.entities
    for name in ("city", "town"):
        extractor.add_values(name, {"Lima": []})
    later = extractor.entities
    extractor.remove_values("city", ["Oslo"])
    assert [list(each.values) for each in (city, town, got["city"])] == [["Oslo"], ["Ely"], ["Oslo"]]
    assert list(later["city"].values) == ["Oslo", "Lima"]
    assert list(extractor.entities["city"].values) == ["Lima"]


def test_a_long_list_is_neither_copied_nor_rebuilt_for_its_edits():
    extractor = Extractor(TRIPS, entities={"city": [f"town{at}" for at in range(20_000)]})
    values = extractor._entities["city"].values
    for at in range(2 * SMALL):
        extractor.add_values("city", {f"village{at}": []})
    assert extractor.pending_edits == 2 * SMALL
    assert extractor._entities["city"].values is values


def test_the_first_edits_fit_into_the_arrays_of_the_base():
    extractor = Extractor(many_trips())
    before = extractor._ready()._model.arrays()
    extractor.add(example("fly me to [ulm](destination:city)", "fly"))
    after = extractor._ready()._model.arrays()
    assert after.memory.counts is before.memory.counts
    assert after.ballot.sparse is before.ballot.sparse


def test_a_project_stops_growing_under_cycles_of_edits_with_new_words():
    extractor, sizes = Extractor(many_trips()[: SMALL + 100], entities=TOWNS), []
    for at in range(2000):
        added = extractor.add(example(f"don't fly to [x{at}ville](destination:city) by y{at}air", "fly"))
        extractor.extract(f"fly to z{at}ton")
        extractor.remove(added.id)
        if at % 50 == 0:
            extractor.save(file := io.BytesIO())
            sizes.append(file.tell())
    assert max(sizes[20:]) < 1.1 * max(sizes[:20])


def blocks_outside_caches():
    """The process's Python objects. A cache that has a limit is emptied first, and one without counts."""
    gc.unfreeze()
    for each in gc.get_objects():
        if type(each) is type(functools.cache(id)) and each.cache_info().maxsize:
            each.cache_clear()
    sys._clear_type_cache()
    gc.collect()
    return sys.getallocatedblocks()


def test_cycles_of_edits_and_requests_leave_nothing_in_the_process(monkeypatch):
    monkeypatch.setattr(tokens, "_MOST_CACHED", 20)
    extractor, cycles, blocks = Extractor(many_trips()), 300, []
    for at in range(3 * cycles):
        added = extractor.add(example(f"fly to [x{at}ville](to{at}:city) on [may {at}](date)", f"fly{at}"))
        word, method = f"z{varied.invented(at)}", ("fragment", "segmented")[at % 2]
        extractor.extract(
            f"{word} to oslo on may {at}", method=method, entities={"city": [word]}, explain=True
        )
        extractor.remove(added.id)
        if (at + 1) % cycles == 0:
            extractor.rebuild()
            blocks.append(blocks_outside_caches())
    assert blocks[2] - blocks[1] < cycles / 2


def test_a_replaced_base_is_freed_without_the_cycle_collector():
    extractor = Extractor(TRIPS)
    answers(extractor)
    old = weakref.ref(extractor._ready()._model)
    gc.disable()
    try:
        extractor.rebuild()
        assert old() is None
    finally:
        gc.enable()


def test_two_words_written_as_one_are_known_while_an_example_has_them():
    stored = example("fly to [port elizabeth](destination:city)", "fly")
    for extractor in (Extractor([*many_trips(), stored]), Extractor(many_trips())):
        extractor.add(example("elizabeth is at the port", "other"))
        stand_ins = extractor._ready()._model.stand_ins
        if as_example(stored).id not in extractor.examples:
            assert not stand_ins.hints(("portelizabeth",))
            extractor.add(stored)
        assert stand_ins.hints(("portelizabeth",))
        assert said(extractor.extract("fly to portelizabeth")) == [("destination", "portelizabeth")]
        extractor.remove(as_example(stored).id)
        assert not stand_ins.hints(("portelizabeth",))


def test_a_very_large_project_votes_with_an_equal_sample_of_each_intent(monkeypatch):
    monkeypatch.setattr(voters, "_MOST_VOTERS", 18)
    base = model_of(TABLES).lessons.base
    assert set(np.bincount(base.groups[voters.voters_among(base)])[2:]) == {2}


@pytest.mark.parametrize("most_holders", [4096, 3])
def test_pieces_come_from_present_examples_of_the_base_and_of_edits(most_holders, monkeypatch):
    monkeypatch.setattr(pieces, "_MOST_HOLDERS", most_holders)
    stored = example("could you kindly fly me to [oslo](destination:city)", "fly")
    extractor = Extractor([*many_trips(), stored])

    def sources():
        result = extractor.extract("could you kindly fly me to lima", explain=True)
        return [piece.example_id for piece in result.matches[0].pieces]

    key = as_example(stored).id
    for _ in range(2):
        assert sources() == [key]
        extractor.remove(key)
        assert set(sources()) - {None} <= set(extractor.examples)
        extractor.add(stored)
