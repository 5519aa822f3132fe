"""From stored content to an extractor. Every process takes these same steps, and so answers alike."""

from collections.abc import Iterable

from reibun.dataset import Dataset
from reibun.examples import Example
from reibun.extractor import Extractor
from reibun_app.storage.edits import Edit


def build(examples: Iterable[Example], content: Dataset, encoder: str) -> Extractor:
    """With all of the content but its examples."""
    return Extractor(
        examples,
        entities=content.entities,
        thesaurus=content.thesaurus,
        settings=content.settings,
        encoder=encoder or None,
    )


def replay(extractor: Extractor, edits: Iterable[Edit]) -> None:
    for edit in edits:
        if edit.changes_thesaurus:
            extractor.set_thesaurus(edit.thesaurus)
        _apply_to_entities(extractor, edit)
        for example_id, example in edit.examples.items():
            if example is None:
                extractor.remove(example_id)
            else:
                extractor.add(example)
        # After each revision, so that it doesn't matter how many of them a process replays at a time.
        extractor.prepare()


def _apply_to_entities(extractor: Extractor, edit: Edit) -> None:
    for name, entity in edit.entity_types.items():
        extractor.set_entity(name, entity)
    for name, values in edit.values.items():
        if removed := [value for value, synonyms in values.items() if synonyms is None]:
            extractor.remove_values(name, removed)
        if added := {value: list(synonyms) for value, synonyms in values.items() if synonyms is not None}:
            extractor.add_values(name, added)
