"""Gathers what a reader finds, with every fault, and makes a dataset of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from reibun.dataset import DataKind, Dataset
from reibun.entities import EntityType, as_entities
from reibun.errors import Fault, InvalidDataError, faults_of
from reibun.examples import Example, annotation_of, settle
from reibun.formats.notes import Notes, quoted
from reibun.settings import Settings
from reibun.thesaurus import Row, Thesaurus
from reibun.tokens import normal_form

MAX_FAULTS = 1_000
"""Reading stops after this many, since a file of the wrong kind has one on every line."""


class TooManyFaultsError(Exception):
    """Ends the reading of a hopeless file."""


class Collector:
    """What has been read so far."""

    def __init__(self, language: str | None = None) -> None:
        self.wanted_language = language
        """Which language to take from a file that has several."""
        self.language: str | None = None
        self.examples: list[Example] = []
        self.entities: dict[str, EntityType] = {}
        """Whole types. The others are put together entry by entry."""
        self.thesaurus: Thesaurus | None = None
        self.settings: Settings | None = None
        self.declared: set[DataKind] = set()
        self.faults: list[Fault] = []
        self.notes = Notes()
        self._lines: list[int | None] = []
        self._entities: dict[str, dict[str, Any]] = {}
        self._places: list[str] = []

    @contextmanager
    def at(self, place: int | str | None = None) -> Iterator[None]:
        """Read a line, or a named part. Its faults are kept, and reading goes on after it."""
        line = place if isinstance(place, int) else None
        if isinstance(place, str):
            self._places.append(place)
        try:
            yield
        except ValidationError as error:
            self._keep(faults_of(error), line)
        except InvalidDataError as error:
            self._keep(error.faults, line)
        finally:
            if isinstance(place, str):
                self._places.pop()

    def add_example(self, fields: Mapping[str, Any], line: int | None = None) -> None:
        """Add an example. Faults are named by its line or, without one, by its text."""
        with self.at(line or quoted(str(fields.get("text", "")))):
            self.examples.append(Example.model_validate(fields))
            self._lines.append(None if self._places else line)

    def add_value(self, entity: str, value: str, synonyms: Iterable[str] = ()) -> None:
        value = value.strip()
        if value:
            known = self._entity(entity).setdefault("values", {}).setdefault(value, {})
            known.update({phrase: None for phrase in map(str.strip, synonyms) if phrase not in ("", value)})

    def add_pattern(self, entity: str, pattern: str) -> None:
        """Add another tool's pattern, unless it is in a dialect or of a size that we don't take."""
        try:
            EntityType.model_validate({"patterns": [pattern]})
        except ValidationError as error:
            self.notes.leave_out(f"a pattern of {quoted(entity)} ({error.errors()[0]['msg']})")
        else:
            self._entity(entity).setdefault("patterns", {})[pattern] = None

    def add_thesaurus(self, rows: Iterable[Row]) -> None:
        if all_rows := [*(() if self.thesaurus is None else self.thesaurus.rows()), *rows]:
            self.thesaurus = Thesaurus.from_rows(all_rows)

    def describe_entity(self, entity: str, **fields: Any) -> None:
        self._entity(entity).update(fields)

    def finish(self, *, keep_repeats: bool) -> Dataset:
        entities = self._checked_entities() if not self.faults else {}
        if self.faults:
            raise InvalidDataError(self.faults)
        self._note_like_names(entities)
        winners = settle(self.examples)
        examples = self.examples
        if len(winners) < len(examples) and not keep_repeats:
            self._note_repeats(winners)
            examples = [winners[key] for key in dict.fromkeys(example.id for example in examples)]
        dataset = Dataset(
            examples,
            self.entities,
            self.thesaurus,
            self.notes.to_list(),
            self.settings,
            language=self.language,
            declared=frozenset(self.declared),
        )
        dataset.add_entities(entities)
        return dataset

    def _entity(self, name: str) -> dict[str, Any]:
        if not name.strip():
            raise InvalidDataError("An entity type, a lookup or a regex has no name. Give it one.")
        return self._entities.setdefault(unicodedata.normalize("NFC", name.strip()), {})

    def _checked_entities(self) -> dict[str, EntityType]:
        return as_entities(
            {
                name: {
                    **fields,
                    "values": {value: list(others) for value, others in fields.get("values", {}).items()},
                    "patterns": list(fields.get("patterns", ())),
                }
                for name, fields in self._entities.items()
            }
        )

    def _keep(self, faults: Iterable[Fault], line: int | None) -> None:
        for fault in faults:
            if len(self.faults) == MAX_FAULTS:
                self.faults.append(Fault(f"Reading stopped after {MAX_FAULTS:,} faults."))
                raise TooManyFaultsError
            found_on = line or fault.line
            if self._places:
                where = ", ".join(self._places + ([f"line {found_on}"] if found_on else []))
                self.faults.append(Fault(f"In {where}: {fault.message}"))
            else:
                self.faults.append(Fault(fault.message, found_on))

    def _note_like_names(self, entities: Iterable[str]) -> None:
        """Names are exact, so `Greet` beside `greet` is a second intent, and most likely a slip."""
        intents = {name for example in self.examples for name in example.intents or ()}
        labels = {span.label for example in self.examples for span in example.spans or ()}
        for what, names in ("intents", intents), ("labels", labels), ("entity types", entities):
            seen: dict[str, str] = {}
            for name in sorted(names):
                other = seen.setdefault(re.sub(r"[\s_.\-]", "", normal_form(name)), name)
                if other != name:
                    self.notes.add(f"{other!r} and {name!r} are two {what}. For one, spell them alike.")

    def _note_repeats(self, winners: Mapping[str, Example]) -> None:
        for example, line in zip(self.examples, self._lines, strict=True):
            winner = winners[example.id]
            if example is winner:
                continue
            if annotation_of(example) == annotation_of(winner):
                self.notes.add("An example is given more than once, and is kept once.", line)
            else:
                self.notes.add(
                    f"{quoted(example.text)} is also given with another annotation, which is kept: "
                    "the more frequent one wins, then the fuller one.",
                    line,
                )
