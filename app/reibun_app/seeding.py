"""Puts the demo's projects into a database of their own."""

from pathlib import Path

import sqlalchemy as sa

from reibun import formats
from reibun.settings import Settings
from reibun_app.errors import StartupError
from reibun_app.storage import corpora, datasets, projects, schema
from reibun_app.storage.database import Database

_FOLDER = Path(__file__).parent / "demo"
_FILES = ("examples.jsonl", "entities.json", "thesaurus.json")
_LANGUAGES = {projects.DEFAULT_PROJECT: "en", "ja": "ja"}
_ACTION = "demo"
_CORPUS = "calls"


def seed_demo(database: Database) -> None:
    """Fill an empty database, leave an earlier demo as its user left it, and refuse any other."""
    with database.writing() as connection:
        projects.head_of(connection, projects.DEFAULT_PROJECT, lock=True)
        if connection.scalar(sa.select(sa.exists().where(schema.revisions.c.action == _ACTION))):
            return
        if _is_used(connection):
            raise StartupError(
                f"The database {database} holds data of its own, which the demo won't touch. "
                "Leave out --demo to serve that data, or give the demo a new file with --db."
            )
        for name, language in _LANGUAGES.items():
            projects.create(connection, name)
            with projects.revising(connection, name, _ACTION) as draft:
                projects.change_settings(draft, Settings.model_validate({"language": language}))
                for file in _FILES:
                    datasets.save(draft, formats.read_path(_FOLDER / language / file))
                corpus = formats.read_corpus((_FOLDER / language / "corpus.txt").read_bytes(), format="text")
                corpora.put(draft, _CORPUS, corpus)


def _is_used(connection: sa.Connection) -> bool:
    tables = (*schema.VERSIONED, schema.corpora, schema.jobs)
    has_rows = any(connection.scalar(sa.select(table.select().exists())) for table in tables)
    return has_rows or len(projects.heads(connection)) > 1
