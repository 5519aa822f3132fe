"""The stored thesaurus. Each word is a row, so that history grows by the edits and not by whole trees."""

import json
import unicodedata
from collections.abc import Iterable

import sqlalchemy as sa

from reibun.thesaurus import Row, Thesaurus
from reibun.tokens import words_of
from reibun_app.storage.schema import thesaurus_rows
from reibun_app.storage.versions import Changes, Draft, Snapshot, document_of, key_of


def load(snapshot: Snapshot) -> Thesaurus | None:
    rows = _rows(snapshot)
    return Thesaurus.from_rows(rows) if rows else None


def put(draft: Draft, thesaurus: Thesaurus | None) -> Changes:
    """Store a thesaurus instead of the stored one."""
    wanted = list(thesaurus.rows()) if thesaurus else []
    rows = {key_of(*row): {"document": document_of(row)} for row in wanted}
    changes = draft.store(thesaurus_rows, rows, replacing=sa.true())
    if list(_tree_rows(draft)) != wanted:
        # Rows read back in the order of their writing, which here isn't the order that the user chose.
        draft.remove(thesaurus_rows, rows)
        draft.store(thesaurus_rows, rows)
    return changes


def edit(draft: Draft, added: Iterable[Row], removed: Iterable[Row] = ()) -> Changes:
    """Remove words, or whole categories where a row has no word, and then add others."""
    gone = {
        (tuple(unicodedata.normalize("NFC", name) for name in path), word and words_of(word))
        for path, word in removed
    }
    kept: list[Row] = []
    for path, word in _tree_rows(draft):
        cut = next((depth for depth in range(len(path)) if (path[: depth + 1], None) in gone), None)
        if cut is None:
            kept.append((path, None if word and (path, words_of(word)) in gone else word))
        elif cut:
            kept.append((path[:cut], None))
    return put(draft, Thesaurus.from_rows([*kept, *added]))


def _tree_rows(snapshot: Snapshot) -> Iterable[Row]:
    return Thesaurus.from_rows(_rows(snapshot)).rows()


def _rows(snapshot: Snapshot) -> list[Row]:
    return [(tuple(path), word) for path, word in map(json.loads, snapshot.documents(thesaurus_rows))]
