"""Brings a database up to the schema of this version."""

import pkgutil

import sqlalchemy as sa

import reibun_migrations.versions
from reibun_app.errors import StartupError, UnavailableError
from reibun_app.storage.database import Database

VERSION_TABLE = "reibun_version"
"""Not Alembic's default, which another program in the same database may use."""

VERSIONS = sorted(
    module.name[1:].partition("_")[0] for module in pkgutil.iter_modules(reibun_migrations.versions.__path__)
)
"""The schemas that this Reibun knows, from the names of their migrations."""

_POSTGRES_LOCK = int.from_bytes(b"reibun")


def migrate(database: Database) -> None:
    """Apply what is missing, in one transaction. Of processes that start together, the first does it."""
    try:
        with database.writing() as connection:
            if not database.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))
            _bring_up_to_date(connection, str(database))
    except (UnavailableError, sa.exc.DBAPIError) as error:
        failure = error.__cause__ if isinstance(error, UnavailableError) else error
        cause = str(getattr(failure, "orig", failure)).partition("\n")[0]
        raise StartupError(f"Can't open the database {database}: {cause}. Check --db or REIBUN_DB.") from None


def stored_version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()


def upgrade(connection: sa.Connection, version: str) -> None:
    # Few starts need Alembic, and its import is slow and large.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", "reibun_migrations:.")
    command.upgrade(config, version)


def _bring_up_to_date(connection: sa.Connection, name: str) -> None:
    stored = stored_version(connection)
    if stored is not None and stored not in VERSIONS:
        raise StartupError(
            f"The database {name} has schema {stored}, from a newer Reibun than this one, which knows "
            f"schemas up to {VERSIONS[-1]}. Upgrade Reibun. The database was left as it is."
        )
    if stored != VERSIONS[-1]:
        upgrade(connection, VERSIONS[-1])
