"""Projects, their revisions, and their versioned content."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    projects = op.create_table(
        "projects",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("base", sa.BigInteger, nullable=False),
        sa.Column("next_base", sa.BigInteger),
        sa.Column("deleted", sa.Boolean, nullable=False),
    )
    op.bulk_insert(projects, [{"name": "default", "revision": 0, "base": 0, "deleted": False}])
    op.create_table(
        "revisions",
        sa.Column("project_id", _ID, sa.ForeignKey("projects.id"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("base", sa.BigInteger, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    _create_versioned("settings")
    _create_versioned("examples", sa.Column("words", sa.Text, nullable=False))
    _create_versioned("entity_types")
    _create_versioned("entity_values", sa.Column("entity", sa.Text, nullable=False))
    op.create_index("entity_values_entity", "entity_values", ["project_id", "entity"])
    _create_versioned("thesaurus_rows")
    op.create_table(
        "example_tags",
        sa.Column("example_id", _ID, sa.ForeignKey("examples.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
    )


def _create_versioned(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("id", _ID, primary_key=True),
        sa.Column("project_id", _ID, sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.Column("removed", sa.BigInteger),
        sa.Column("document", sa.Text, nullable=False),
        *columns,
    )
    live, past = sa.text("removed IS NULL"), sa.text("removed IS NOT NULL")
    op.create_index(
        f"{name}_live", name, ["project_id", "key"], unique=True, sqlite_where=live, postgresql_where=live
    )
    op.create_index(f"{name}_added", name, ["project_id", "added"])
    op.create_index(
        f"{name}_removed", name, ["project_id", "removed"], sqlite_where=past, postgresql_where=past
    )
