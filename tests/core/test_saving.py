"""A loaded extractor is the one that was saved, and a file that can't be trusted to be is refused."""

import functools
import io
import os
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reibun import Extractor, Settings, StaleBaseError, saving
from reibun.examples import as_example
from tests.core.bots import ROOMS, TRIPS, many_trips
from tests.core.test_extractor import PROBES, answers
from tests.markup import example

ENTITIES = {"city": {"values": {"New York": ["big apple"]}, "patterns": [r"city \d+"]}}
EDITS = [
    ("add", example("rent a [car](vehicle) in [oslo](place:city)", "rent")),
    ("add", example("to [quito](destination:city) now", annotated=["destination"])),
    ("add", {"text": "is it raining in the big apple today", "intents": ["weather"]}),
    ("add", {**TRIPS[2], "intents": ["hop"]}),
    ("remove", as_example(TRIPS[1]).id),
    ("add_values", "city", {"Quito": ["zzgrk"]}),
    ("remove_values", "city", ["New York"]),
    ("set_entity", "city", None),
    ("set_thesaurus", {"vehicle": {"road": ["car", "van"]}}),
]
edits = st.lists(st.sampled_from(EDITS), max_size=4)


def saved(extractor):
    file = io.BytesIO()
    extractor.save(file)
    return file.getvalue()


def loaded(content):
    return Extractor.load(io.BytesIO(content))


def edited(extractor, changes):
    for method, *arguments in changes:
        getattr(extractor, method)(*arguments)
    return extractor


@functools.cache
def small_file():
    return saved(Extractor(TRIPS))


@settings(max_examples=12)
@given(st.booleans(), edits, edits)
def test_a_loaded_extractor_answers_like_the_saved_one_also_after_more_edits(is_large, before, after):
    built = edited(Extractor(many_trips() if is_large else TRIPS, entities=ENTITIES), before)
    expected = answers(built)
    copy = loaded(saved(built))
    assert answers(copy) == expected
    assert answers(edited(copy, after)) == answers(edited(built, after))
    for part in ("examples", "entities", "thesaurus", "settings", "pending_edits"):
        assert getattr(copy, part) == getattr(built, part)


@pytest.mark.parametrize("method", ["sentence", "segmented"])
def test_the_index_of_a_projects_own_method_is_saved_and_no_other(method):
    built = Extractor(many_trips(), thesaurus=EDITS[-1][1], settings=Settings(method=method))
    expected, copy = answers(built), loaded(saved(built))
    assert list(copy._ready().whole._stores) == [method == "segmented"]
    assert answers(copy) == expected
    assert answers(edited(copy, EDITS[:-1])) == answers(edited(built, EDITS[:-1]))


@pytest.mark.parametrize(
    ("language", "examples", "text"),
    [
        ("ja", ROOMS, "木曜日の五時に予約したい"),
        ("en-GB", [example("come on [3/4/2020](date)", "come")], "please come on 5/6/2021"),
        ("sw", [], "habari"),
    ],
)
def test_a_language_keeps_its_ways(language, examples, text):
    built = Extractor(examples, settings=Settings(language=language), entities={"date": {"kind": "date"}})
    assert loaded(saved(built)).extract(text) == built.extract(text)


def test_values_and_features_survive():
    span = {"start": 5, "end": 8, "label": "time", "value": "1400", "features": [{"label": "a", "value": 1}]}
    built = Extractor([{"text": "from two", "intents": ["book"], "spans": [span]}])
    expected = built.extract("from four please")
    assert expected.spans
    assert loaded(saved(built)).extract("from four please") == expected


def test_another_process_loads_a_path_and_no_other_file_is_left(tmp_path):
    built, path = Extractor(many_trips(), entities=ENTITIES), tmp_path / "trips.base"
    built.save(path)
    script = "import sys, reibun; print(reibun.Extractor.load(sys.argv[1]).extract(sys.argv[2]).to_json())"
    printed = subprocess.check_output([sys.executable, "-c", script, path, PROBES[1]], text=True)
    assert printed.strip() == str(built.extract(PROBES[1]).to_json())
    assert list(tmp_path.iterdir()) == [path]


def test_the_lists_of_a_request_are_not_saved():
    extractor = Extractor(TRIPS)
    extractor.extract("fly to oslo please", entities={"city": {"Oslo": ["Secret Name"]}})
    assert b"Secret Name" not in saved(extractor)


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7))
def test_a_damaged_or_shortened_file_is_refused(share, bit):
    content = bytearray(small_file())
    at = int(share**4 * len(content))
    with pytest.raises(StaleBaseError):
        loaded(content[:at])
    content[at] ^= 1 << bit
    with pytest.raises(StaleBaseError, match="save it again"):
        loaded(content)


def test_a_file_from_other_code_is_refused(monkeypatch):
    content = small_file()
    monkeypatch.setattr(saving, "_version", lambda: bytes(32))
    with pytest.raises(StaleBaseError, match="another version"):
        loaded(content)


@pytest.mark.parametrize("function", [os.getcwd, getattr, Extractor, saving.load_state])
def test_a_file_that_names_code_is_neither_written_nor_loaded(function, monkeypatch):
    with pytest.raises(pickle.PicklingError):
        saving.save_state(function, io.BytesIO(), Settings(), None)
    file = io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr(saving, "_is_admitted", lambda value: True)
        saving.save_state(function, file, Settings(), None)
    with pytest.raises(StaleBaseError, match="no data"):
        loaded(file.getvalue())
