"""`reibun backup`, `reibun restore` and `reibun move`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from reibun_app.cli.terminal import progress_bar, say, show_table
from reibun_app.config import Config, help_for

if TYPE_CHECKING:
    from reibun_app.storage.database import Database

_Db = Annotated[str | None, Option(help=help_for("db"))]
_Replace = Annotated[bool, Option("--replace", help="Erase what the receiving database holds.")]


def backup(
    file: Annotated[Path, Argument(help="The file to write.")],
    db: _Db = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Copy a service's whole database to a file, while it runs."""
    from reibun_app.storage import backup as backups

    with _database(db) as source, progress_bar("Copying"):
        backups.back_up(source, file, replace=replace)
    say(f"Backed up {source} to {file}.")


def restore(
    file: Annotated[Path, Argument(help="A file that `reibun backup` wrote.")],
    db: _Db = None,
    replace: _Replace = False,
) -> None:
    """Fill a stopped service's database from a backup."""
    from reibun_app.storage import backup as backups

    with _database(db) as target:
        with progress_bar("Copying"):
            backups.restore(file, target, replace=replace)
        _show_projects(target)
    say(f"Restored {file} to {target}.")


def move(
    to: Annotated[str, Argument(help="The new database: a postgresql:// URL, or a SQLite file.")],
    db: _Db = None,
    replace: _Replace = False,
) -> None:
    """Copy a stopped service's database to another, as from SQLite to Postgres."""
    from reibun_app.storage import backup as backups

    with _database(db) as source, _database(to) as target:
        with progress_bar("Copying"):
            backups.move(source, target, replace=replace)
        _show_projects(target)
    say(f"Copied {source} to {target}. Point REIBUN_DB there. The old database is as it was.")


def _database(address: str | None) -> "closing[Database]":
    from reibun_app.storage.database import Database

    return closing(Database(Config.load(db=address).db))


def _show_projects(database: "Database") -> None:
    from reibun_app.storage import projects

    with database.reading() as connection:
        heads = projects.heads(connection)
    show_table(["project", "revision"], ([head.name, head.revision] for head in heads))
