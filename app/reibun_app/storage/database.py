"""Connections and transactions, which behave the same on SQLite and on Postgres."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from reibun_app.errors import StartupError, UnavailableError

_LOCK_WAIT_SECONDS = 60
_CONNECT_WAIT_SECONDS = 5


class Database:
    """Readers and writers have a pool each, so that writers who queue for a lock hold up no reader."""

    def __init__(self, address: str) -> None:
        self.url = _url_of(address)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self._readers = _sqlite_engine(self.url, "BEGIN")
            self._writers = _sqlite_engine(self.url, "BEGIN IMMEDIATE")
        else:
            self._readers = _postgres_engine(self.url, "REPEATABLE READ")
            self._writers = _postgres_engine(self.url, "READ COMMITTED")

    def __str__(self) -> str:
        """Where the database is, without any password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string()

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that sees one moment."""
        return _transaction(self._readers)

    def writing(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that is on disk when the block ends, or undone if the block raises."""
        return _transaction(self._writers)

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which would keep erased rows until it is written over."""
        if self.is_sqlite:
            with closing(self._writers.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._readers.dispose()
        self._writers.dispose()


def upsert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can be told what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@contextmanager
def _transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    except sa.exc.OperationalError as error:
        # Later lines may quote the data.
        cause = str(error.orig).partition("\n")[0]
        raise UnavailableError(f"The database can't be used just now: {cause}") from error
    except sa.exc.TimeoutError as error:
        raise UnavailableError("All connections to the database are busy. Try again.") from error


def _url_of(address: str) -> sa.URL:
    usage = "Give a file name, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME."
    try:
        url = sa.make_url(address) if "://" in address else sa.URL.create("sqlite", database=address)
    except (sa.exc.ArgumentError, ValueError):
        raise StartupError(f"The database's URL can't be read. {usage}") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise StartupError(f"Reibun stores in SQLite or Postgres, not in {url.drivername!r}. {usage}")
    if not url.database or url.database == ":memory:":
        raise StartupError(f"SQLite needs a file, which all connections share. {usage}")
    return url.set(drivername="sqlite", database=str(Path(url.database).expanduser().absolute()))


def _postgres_engine(url: sa.URL, isolation: str) -> sa.Engine:
    return sa.create_engine(
        url.set(query={"connect_timeout": str(_CONNECT_WAIT_SECONDS), **url.query}),
        isolation_level=isolation,
        pool_pre_ping=True,
        hide_parameters=True,
        # A plan that was prepared while a table was small would go on scanning it once it is large.
        connect_args={"client_encoding": "utf8", "prepare_threshold": None},
    )


def _sqlite_engine(url: sa.URL, begin: str) -> sa.Engine:
    engine = sa.create_engine(
        url, hide_parameters=True, connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None}
    )
    sa.event.listen(engine, "connect", _configure_sqlite)
    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    _switch_to_wal(connection)
    # In WAL mode, anything less than FULL may lose acknowledged writes when the power fails.
    for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """SQLite doesn't wait for this one lock, so processes that start together must try again."""
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
