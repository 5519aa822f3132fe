"""Brings a database up to the schema of this version."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from reibun_app.errors import StartupError, UnavailableError
from reibun_app.storage.database import Database

VERSION_TABLE = "reibun_version"
"""Not Alembic's default, which another program in the same database may use."""

_POSTGRES_LOCK = int.from_bytes(b"reibun")


def migrate(database: Database) -> None:
    """Apply what is missing, in one transaction. Of processes that start together, the first does it."""
    try:
        with database.writing() as connection:
            if not database.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))
            _upgrade(connection, str(database))
    except (UnavailableError, sa.exc.DBAPIError) as error:
        failure = error.__cause__ if isinstance(error, UnavailableError) else error
        cause = str(getattr(failure, "orig", failure)).partition("\n")[0]
        raise StartupError(f"Can't open the database {database}: {cause}. Check --db or REIBUN_DB.") from None


def _upgrade(connection: sa.Connection, name: str) -> None:
    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", "reibun_migrations:.")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    stored = MigrationContext.configure(
        connection, opts={"version_table": VERSION_TABLE}
    ).get_current_revision()
    if stored is not None and stored not in known:
        raise StartupError(
            f"The database {name} has schema {stored}, from a newer Reibun than this one, which knows "
            f"schemas up to {max(known)}. Upgrade Reibun. The database was left as it is."
        )
    command.upgrade(config, "head")
