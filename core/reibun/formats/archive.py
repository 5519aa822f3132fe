"""A whole project: examples.jsonl, entities.json, thesaurus.json and settings.json, in a zip or a folder."""

from collections.abc import Callable

from reibun.dataset import Dataset
from reibun.formats import entity_lists, jsonl, tables, thesauri
from reibun.formats.bundles import zipped
from reibun.formats.collector import Collector
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source, json_file
from reibun.settings import Settings


def _read_examples(source: Source, found: Collector) -> None:
    found.declared.add("examples")
    jsonl.read(source, found)


def _read_settings(source: Source, found: Collector) -> None:
    found.settings = Settings.model_validate(source.json)
    found.language = found.settings.language


READERS: dict[str, Callable[[Source, Collector], None]] = {
    "examples.jsonl": _read_examples,
    "entities.json": entity_lists.read,
    "thesaurus.json": thesauri.read_tree,
    "settings.json": _read_settings,
    **dict.fromkeys(("examples.csv", "entities.csv", "thesaurus.csv"), tables.read),
}


def read(source: Source, found: Collector) -> None:
    for member in source.members:
        if member.name in READERS:
            with found.at(member.name):
                READERS[member.name](member, found)
        else:
            found.notes.leave_out(f"the file {quoted(member.name)}")


def write(dataset: Dataset, notes: Notes) -> bytes:
    files = {
        "examples.jsonl": jsonl.write(dataset, notes),
        "entities.json": entity_lists.write(dataset, notes),
        "thesaurus.json": thesauri.write_tree(dataset, notes),
    }
    if dataset.settings or dataset.language:
        files["settings.json"] = json_file(dataset.settings_with().model_dump())
    return zipped(files)
