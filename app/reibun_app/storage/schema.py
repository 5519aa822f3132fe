"""The tables. A change here needs a migration in `reibun_migrations`.

Content is versioned. A write never changes a row's content: it marks the row as `removed` at the new
revision, and adds another. So the content of any revision, and the edits between any two, are queries,
and a text is stored nowhere but in its own rows and in bases.
"""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData()

# SQLite numbers only a column that is declared INTEGER.
_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


class _Moment(sa.TypeDecorator[datetime]):
    """Always in UTC. SQLite keeps no zone, and Postgres answers in its own."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


projects = sa.Table(
    "projects",
    metadata,
    sa.Column("id", _ID, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("base", sa.BigInteger, nullable=False),
    sa.Column("next_base", sa.BigInteger),
    sa.Column("deleted", sa.Boolean, nullable=False),
    sa.Column("published", sa.BigInteger),
    sa.Column("pinned_at", sa.BigInteger),
    sa.Column("inbox", sa.Text),
)
"""`projects.Head` explains the columns."""

revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("project_id", _ID, sa.ForeignKey("projects.id"), primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("base", sa.BigInteger, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("created_at", _Moment, nullable=False),
    sa.Column("author", sa.Text),
)


def _versioned(name: str, *extras: sa.Column[Any] | sa.Index) -> sa.Table:
    live, past = sa.text("removed IS NULL"), sa.text("removed IS NOT NULL")
    return sa.Table(
        name,
        metadata,
        sa.Column("id", _ID, primary_key=True),
        sa.Column("project_id", _ID, sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.Column("removed", sa.BigInteger),
        # JSON as text, so that both databases give back exactly what they were given.
        sa.Column("document", sa.Text, nullable=False),
        *extras,
        sa.Index(f"{name}_live", "project_id", "key", unique=True, sqlite_where=live, postgresql_where=live),
        sa.Index(f"{name}_added", "project_id", "added"),
        sa.Index(f"{name}_removed", "project_id", "removed", sqlite_where=past, postgresql_where=past),
    )


settings = _versioned("settings")
"""One row: the settings that were set."""

examples = _versioned("examples", sa.Column("words", sa.Text, nullable=False))
"""An example with its phrase alignments, under its id. `words` is its normalised text, for search."""

entity_types = _versioned("entity_types")
"""All of a type but its values, under its name."""

entity_values = _versioned(
    "entity_values",
    sa.Column("entity", sa.Text, nullable=False),
    sa.Index("entity_values_entity", "project_id", "entity"),
)
"""`[value, synonyms]`."""

thesaurus_rows = _versioned("thesaurus_rows")
"""`[path, word]`, where an empty category has no word."""

VERSIONED = (settings, examples, entity_types, entity_values, thesaurus_rows)

example_tags = sa.Table(
    "example_tags",
    metadata,
    sa.Column("example_id", _ID, sa.ForeignKey("examples.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
)
"""The intents and labels of each row of `examples`, and the job that labelled it, to filter by."""


def _owner(*, primary_key: bool = False) -> sa.Column[Any]:
    return sa.Column("project_id", _ID, sa.ForeignKey("projects.id"), nullable=False, primary_key=primary_key)


corpora = sa.Table(
    "corpora",
    metadata,
    sa.Column("id", _ID, primary_key=True),
    _owner(),
    sa.Column("name", sa.Text),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Index("corpora_name", "project_id", "name", unique=True),
)
"""A corpus never changes. One without a name lasts only as long as an unfinished job reads it."""

corpus_parts = sa.Table(
    "corpus_parts",
    metadata,
    sa.Column("corpus_id", _ID, sa.ForeignKey("corpora.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("document", sa.Text, nullable=False),
)
"""A run of utterances, each as `[text, expected]`."""

rejections = sa.Table(
    "rejections",
    metadata,
    _owner(primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("entity", sa.Text, nullable=False),
    sa.Column("phrase", sa.Text, nullable=False),
)
"""Phrases that a person has said are not of a type."""

UNFINISHED = ("queued", "running")
"""The statuses of a job that has not ended."""

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("corpus_id", _ID),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("options", sa.Text, nullable=False),
    sa.Column("progress", sa.Text, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("created_at", _Moment, nullable=False),
    sa.Column("finished_at", _Moment),
    sa.Index("jobs_status", "status"),
)
"""What was asked for, and how it stands. DBOS keeps only which steps are done, in tables of its own."""

job_parts = sa.Table(
    "job_parts",
    metadata,
    sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("is_result", sa.Boolean, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)
"""What the steps of a job hand each other, and its results."""

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("alive_until", sa.Double, nullable=False),
)
"""The processes that run jobs. The time is in seconds since 1970, by the database's clock."""

api_keys = sa.Table(
    "api_keys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("project", sa.Text),
    sa.Column("rate", sa.Double),
    sa.Column("created_at", _Moment, nullable=False),
    sa.Column("revoked_at", _Moment),
)
"""A key without a project is for all."""

test_examples = sa.Table(
    "test_examples",
    metadata,
    _owner(primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)
"""The test set, which is run before a revision is published."""

inbox = sa.Table(
    "inbox",
    metadata,
    _owner(primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("count", sa.BigInteger, nullable=False),
    sa.Column("first_seen", _Moment, nullable=False),
    sa.Column("last_seen", _Moment, nullable=False),
)
"""A live utterance with its last answer, under the id that it would have as an example."""

bases = sa.Table(
    "bases",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("is_whole", sa.Boolean, nullable=False),
)
"""What was built of a revision's content."""

base_parts = sa.Table(
    "base_parts",
    metadata,
    sa.Column("base_id", sa.Text, sa.ForeignKey("bases.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
"""A stretch of what `Extractor.save` wrote."""

UNVERSIONED = (jobs, corpora, rejections, test_examples, inbox, bases)
"""What else belongs to a project."""

DERIVED = (bases.name, base_parts.name)
"""The tables that can be made again of the others."""
