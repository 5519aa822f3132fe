"""`reibun keys`. These commands open the database, and so need no key and no running server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from reibun_app.cli.terminal import say, show, show_table
from reibun_app.config import Config, help_for

if TYPE_CHECKING:
    from sqlalchemy import Connection

commands = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)

Db = Annotated[str | None, typer.Option("--db", help=help_for("db"))]


@commands.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")],
    scope: Annotated[Literal["extract", "admin"], typer.Option(help="What it allows.")] = "extract",
    project: Annotated[str | None, typer.Option(metavar="NAME", help="Only this project.")] = None,
    rate: Annotated[float | None, typer.Option(help="Requests a second, in each worker.")] = None,
    db: Db = None,
) -> None:
    """Print a new key. From the first one on, the service needs keys."""
    from reibun_app.api.keys import KeyRequest
    from reibun_app.storage import keys

    wanted = KeyRequest(name=name, scope=scope, project=project, rate=rate)
    with _opened(db) as connection:
        key, secret = keys.create(connection, **dict(wanted))
    show(secret)
    say(f"That is the key {key.id}. It is not stored, and can't be shown again.")


@commands.command("list")
def list_keys(db: Db = None) -> None:
    """List the keys that are valid."""
    from reibun_app.storage import keys

    with _opened(db) as connection:
        found = keys.valid(connection).values()
    rows = [
        (key.id, key.name, key.scope, key.project or "(all)", key.created_at.date(), key.rate or "")
        for key in found
    ]
    show_table(("id", "name", "scope", "project", "made", "rate"), rows, names=5)


@commands.command()
def revoke(key_id: Annotated[str, typer.Argument(metavar="ID", help="From `list`.")], db: Db = None) -> None:
    """Revoke a key. Running servers refuse it within a second."""
    from reibun_app.storage import keys

    with _opened(db) as connection:
        keys.revoke(connection, key_id)
    say(f"The key {key_id} is revoked.")


@contextmanager
def _opened(db: str | None) -> Iterator["Connection"]:
    from reibun_app.storage.database import Database
    from reibun_app.storage.migrate import migrate

    with closing(Database(Config.load(db=db).db)) as database:
        say(f"The keys are in {database}.")
        migrate(database)
        with database.writing() as connection:
            yield connection
