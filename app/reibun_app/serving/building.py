"""From stored content to an extractor. Every process takes these same steps, and so answers alike."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from reibun.dataset import Dataset
from reibun.extractor import Extractor
from reibun_app.storage.edits import Edit


@dataclass(frozen=True, slots=True)
class Served:
    """An extractor, the revision that it stands for, and what it was made of."""

    extractor: Extractor
    base: int
    revision: int
    content: Dataset
    edits: list[Edit]
    """Shared by all revisions of the base, and only ever added to."""
    edit_count: int = 0

    def edited(self, edits: list[Edit], revision: int) -> "Served":
        """The extractor is changed in place, and is no longer this revision's."""
        replay(self.extractor, edits)
        self.edits.extend(edits)
        return replace(self, revision=revision, edit_count=len(self.edits))


def build(content: Dataset, encoder: str) -> Extractor:
    return Extractor(
        content.examples,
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
