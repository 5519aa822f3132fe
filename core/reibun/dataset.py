"""What a file holds: examples, entity lists, a thesaurus and settings, in any combination."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import ValidationError

from reibun.entities import EntityType
from reibun.errors import Fault, InvalidDataError, faults_of
from reibun.examples import Example
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus

DataKind = Literal["examples", "entities", "thesaurus", "settings"]

KIND_NAMES: dict[DataKind, str] = {
    "examples": "examples",
    "entities": "entity lists",
    "thesaurus": "thesaurus",
    "settings": "settings",
}


@dataclass(slots=True)
class Dataset:
    """Language data on its way into a project or out of one."""

    examples: Sequence[Example] = field(default_factory=list)
    entities: dict[str, EntityType] = field(default_factory=dict)
    thesaurus: Thesaurus | None = None
    notes: list[Fault] = field(default_factory=list)
    """The import report: what was changed, settled or not carried over."""
    settings: Settings | None = None
    language: str | None = None
    """The language that the file says it is in."""
    format: str | None = None
    """The format that the file was read as."""
    declared: frozenset[DataKind] = frozenset()
    """The kinds that the file speaks for even where it has none, such as an archive's empty lists."""

    @property
    def kinds(self) -> frozenset[DataKind]:
        """The kinds of data that an import in `replace` mode replaces."""
        return self.declared | self.filled

    @property
    def filled(self) -> frozenset[DataKind]:
        """The kinds of data of which there is any."""
        present: dict[DataKind, bool] = {
            "examples": bool(self.examples),
            "entities": bool(self.entities),
            "thesaurus": self.thesaurus is not None,
            "settings": self.settings is not None,
        }
        return frozenset(kind for kind, is_present in present.items() if is_present)

    def settings_with(self, **overrides: Any) -> Settings:
        """The file's settings, or the defaults in the file's language, with some of them overridden."""
        own = self.settings.model_dump() if self.settings else {"language": self.language or "en"}
        try:
            return Settings.model_validate(own | overrides)
        except ValidationError as error:
            raise InvalidDataError(faults_of(error)) from None

    def add_entities(self, entities: Mapping[str, EntityType]) -> None:
        """Add entity types. Where one is there already, their values, synonyms and patterns add up."""
        for name, new in entities.items():
            old = self.entities.get(name)
            self.entities[name] = new if old is None else _united(old, new)


def _united(old: EntityType, new: EntityType) -> EntityType:
    values = dict(old.values)
    for value, synonyms in new.values.items():
        values[value] = tuple(dict.fromkeys(values.get(value, ()) + synonyms))
    patterns = tuple(dict.fromkeys(old.patterns + new.patterns))
    options = new.model_dump(exclude_defaults=True, exclude={"values", "patterns"})
    return old.model_copy(update={**options, "values": values, "patterns": patterns})
