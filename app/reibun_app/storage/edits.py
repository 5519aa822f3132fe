"""What changed between two revisions, read from the versioned rows themselves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from reibun.entities import EntityType
from reibun.examples import Example
from reibun.thesaurus import Thesaurus
from reibun_app.storage import entities, schema, thesaurus
from reibun_app.storage.versions import Snapshot


@dataclass
class Edit:
    """What one revision did. None stands for a thing that it removed."""

    examples: dict[str, Example | None] = field(default_factory=dict)
    entity_types: dict[str, EntityType | None] = field(default_factory=dict)
    values: dict[str, dict[str, tuple[str, ...] | None]] = field(default_factory=dict)
    """Synonyms by type and value, for the types that aren't in `entity_types`."""
    changes_thesaurus: bool = False
    thesaurus: Thesaurus | None = None


def since(snapshot: Snapshot, revision: int) -> list[Edit]:
    """The edits that lead from a revision to the snapshot's, in order. No settings change among them."""
    edits: defaultdict[int, Edit] = defaultdict(Edit)
    if revision == snapshot.revision:
        return []
    for number, row, is_added in _events(snapshot, schema.examples, revision):
        edits[number].examples[row.key] = Example.model_validate_json(row.document) if is_added else None
    for number, row, is_added in _events(snapshot, schema.entity_types, revision):
        edits[number].entity_types[row.key] = entities.get(snapshot.at(number), row.key) if is_added else None
    for number, row, is_added in _events(snapshot, schema.entity_values, revision):
        if row.entity not in edits[number].entity_types:
            value, synonyms = entities.value_of(row.document)
            edits[number].values.setdefault(row.entity, {})[value] = synonyms if is_added else None
    for number in {number for number, _, _ in _events(snapshot, schema.thesaurus_rows, revision)}:
        edits[number].changes_thesaurus = True
        edits[number].thesaurus = thesaurus.load(snapshot.at(number))
    return [edits[number] for number in sorted(edits)]


def _events(snapshot: Snapshot, table: sa.Table, after: int) -> Iterator[tuple[int, Any, bool]]:
    """Each row that came or went: when, the row, and whether it came. What went comes first."""
    outlives_its_revision = table.c.removed.is_distinct_from(table.c.added)
    for column in (table.c.removed, table.c.added):
        query = table.select().where(
            table.c.project_id == snapshot.project_id,
            column.between(after + 1, snapshot.revision),
            outlives_its_revision,
        )
        # Sorted here, since ORDER BY tempts a planner to walk the whole table in that order.
        for row in sorted(snapshot.connection.execute(query), key=lambda row: row.id):
            yield getattr(row, column.name), row, column is table.c.added
