"""Copies of a whole database. A backup is a SQLite database, whichever kind it was taken from."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from reibun.errors import InvalidDataError
from reibun_app.errors import ConflictError, NotFoundError, UnavailableError
from reibun_app.storage import schema
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import VERSION_TABLE, VERSIONS, migrate, stored_version, upgrade

_ROWS_AT_ONCE = 200
_WAL_FLAG = 18
"""The byte of a SQLite file that is 2 in WAL mode, in which services run and backups are not."""
_LISTEN_SECONDS = 1.0
"""Servers and workers look at the database several times a second."""


def back_up(source: Database, path: Path, *, replace: bool = False) -> None:
    """Write one moment of a database, which may be in use, to a file that appears only once it is whole."""
    _check_exists(source)
    _check_output(path, replace=replace)
    # Only its owner may read it: it holds what users said, and the hashes of the keys.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.partial-") as folder:
        draft = Path(folder) / "backup"
        draft.touch(0o600)
        with closing(Database(str(draft))) as copy, source.reading() as reader, copy.writing() as writer:
            # The source's schema, not this version's, so that a backup can come before an upgrade.
            upgrade(writer, _version(reader, str(source)))
            tables = sa.MetaData()
            tables.reflect(writer, only=lambda name, _: name != VERSION_TABLE)
            _replace_rows(reader, writer, tables.sorted_tables)
        # One file, which can be read where nothing can be written beside it.
        with _explaining(f"Can't write {path}"), closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")
        draft.replace(path)
    _flush(path.parent)


def restore(path: Path, target: Database, *, replace: bool = False) -> None:
    """Make an idle database hold exactly what a backup holds, in one transaction."""
    with _opened(path) as source:
        _check_idle(target)
        migrate(target)
        with source.reading() as reader, target.writing() as writer:
            if not replace and _holds_data(writer):
                raise ConflictError(
                    f"The database {target} holds data, and was left as it is. "
                    "Give an empty one, or add --replace to erase what it holds."
                )
            _replace_rows(reader, writer, schema.metadata.sorted_tables)
            _restart_jobs(writer, target)
            if not target.is_sqlite:
                _advance_sequences(writer)


def move(source: Database, target: Database, *, replace: bool = False) -> None:
    """Copy a database to another. It must be idle too, or later writes would be left behind."""
    if source.url == target.url:
        raise ConflictError(f"The data is in {source} already. Give another database to move it to.")
    _check_exists(source)
    _check_idle(source)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "backup"
        back_up(source, path)
        restore(path, target, replace=replace)


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    """A checked copy of a backup, with this version's schema. The file itself is only read."""
    if not path.is_file():
        raise NotFoundError(f"There is no file {path}. Give one that `reibun backup` wrote.")
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "backup"
        with (
            _explaining(f"Can't read {path} as a backup"),
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(draft)) as copy,
        ):
            original.backup(copy)
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise InvalidDataError(f"The backup {path} is damaged. Use another copy.")
        with closing(Database(str(draft))) as database:
            with database.reading() as connection:
                _version(connection, str(path))
            migrate(database)
            yield database


def _version(connection: sa.Connection, name: str) -> str:
    version = stored_version(connection)
    if version is None:
        raise NotFoundError(f"{name} holds no Reibun data. Check the name.")
    if version not in VERSIONS:
        raise ConflictError(f"{name} has schema {version}, from a newer Reibun. Upgrade Reibun first.")
    return version


def _replace_rows(reader: sa.Connection, writer: sa.Connection, tables: list[sa.Table]) -> None:
    for connection in (reader, writer):
        if connection.dialect.name == "postgresql":
            # SQLite's times are in UTC, without saying so.
            connection.exec_driver_sql("SET LOCAL TIME ZONE 'UTC'")
    for table in reversed(tables):
        writer.execute(table.delete())
    for table in (each for each in tables if each.name not in schema.DERIVED):
        query = table.select().order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
        with reader.execute(query) as found:
            try:
                for rows in found.partitions():
                    writer.execute(table.insert(), [row._asdict() for row in rows])
            except (sa.exc.IntegrityError, sa.exc.DataError) as error:
                # Later lines may quote the data.
                cause = str(error.orig).partition("\n")[0]
                raise InvalidDataError(f"Can't copy {table.name}: {cause}. Nothing was changed.") from None


def _holds_data(connection: sa.Connection) -> bool:
    """Whether there is more than a server leaves behind when it starts and stops."""
    tables = set(schema.metadata.tables.values()) - {schema.projects, schema.workers}
    has_rows = any(connection.scalar(sa.select(table.select().exists())) for table in tables)
    return has_rows or connection.scalar(sa.select(sa.func.count()).select_from(schema.projects)) != 1


def _restart_jobs(connection: sa.Connection, database: Database) -> None:
    """DBOS would skip steps that it saw done after the backup, whose results the backup lacks."""
    connection.execute(schema.workers.delete())
    if database.is_sqlite:
        path = Path(str(database.url.database))
        for ending in ("", "-wal", "-shm"):
            Path(f"{path.with_stem(f'{path.stem}.jobs')}{ending}").unlink(missing_ok=True)
    else:
        name = f"{connection.scalar(sa.select(sa.func.current_schema()))}_reibun_jobs"
        connection.execute(sa.schema.DropSchema(name, cascade=True, if_exists=True))


def _advance_sequences(connection: sa.Connection) -> None:
    """Never backwards, since a rollback doesn't undo it."""
    for table in schema.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
            highest = sa.select(sa.func.max(column)).scalar_subquery()
            later = sa.func.greatest(highest, sa.func.nextval(sequence))
            connection.execute(sa.select(sa.func.setval(sequence, later)))


def _check_exists(database: Database) -> None:
    if database.is_sqlite and not Path(str(database.url.database)).is_file():
        raise NotFoundError(f"There is no database {database}. Check --db or REIBUN_DB.")


def _check_output(path: Path, *, replace: bool) -> None:
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder {path.parent}. Create it first.")
    if not path.exists():
        return
    if not path.is_file():
        raise ConflictError(f"{path} is not a file. Give the backup a name, such as reibun.backup.")
    if not replace:
        raise ConflictError(f"{path} exists. Give another name, or add --replace to overwrite it.")
    with path.open("rb") as file:
        header = file.read(_WAL_FLAG + 1)
    if header.startswith(b"SQLite format 3") and header[_WAL_FLAG:] == b"\x02":
        raise ConflictError(f"{path} is a service's database, not a backup. Give another name.")


def _check_idle(database: Database) -> None:
    """A server that ran through a restore would go on answering from what it had loaded."""
    if _is_open_elsewhere(database) if database.is_sqlite else _is_watched(database):
        raise ConflictError(
            f"The database {database} is in use. Stop its servers and workers, and try again. "
            "Nothing was changed."
        )


def _is_open_elsewhere(database: Database) -> bool:
    """In WAL mode, each open connection holds a shared lock on the file."""
    database.close()
    path = Path(str(database.url.database))
    if not path.exists():
        return False
    with (
        _explaining(f"Can't open the database {database}"),
        closing(sqlite3.connect(path, timeout=_LISTEN_SECONDS)) as connection,
    ):
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False


def _is_watched(database: Database) -> bool:
    """Lock the tables that servers and workers watch, and see who waits."""
    with database.writing() as connection:
        if not sa.inspect(connection).has_table(VERSION_TABLE):
            return False
        watched = [name for name in ("projects", "jobs") if sa.inspect(connection).has_table(name)]
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(watched)}")
        time.sleep(_LISTEN_SECONDS)
        waiting = "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        return bool(connection.scalar(sa.text(f"SELECT EXISTS ({waiting})")))


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise UnavailableError(f"{failure}: {error}.") from None


def _flush(folder: Path) -> None:
    """Put a file's new name on disk, where the system has a way to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
