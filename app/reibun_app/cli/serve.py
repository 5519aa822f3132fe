"""`reibun serve`."""

from typing import Annotated

import typer

from reibun_app.config import DEMO_DB, Config, help_for


def serve(
    demo: Annotated[
        bool, typer.Option("--demo", help=f"Serve the demo, from {DEMO_DB} unless --db says otherwise.")
    ] = False,
    host: Annotated[str | None, typer.Option(help=help_for("host"))] = None,
    port: Annotated[int | None, typer.Option(help=help_for("port"))] = None,
    db: Annotated[str | None, typer.Option(help=help_for("db"))] = None,
    workers: Annotated[int | None, typer.Option(help=help_for("workers"))] = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME", help=help_for("encoder"))] = None,
    jobs: Annotated[bool | None, typer.Option(help=help_for("jobs"))] = None,
) -> None:
    """Run the HTTP service."""
    from reibun_app.server import run

    # REIBUN_DB names the user's own database, which the demo stays out of even while it is empty.
    db = DEMO_DB if demo and db is None else db
    config = Config.load(host=host, port=port, workers=workers, db=db, encoder=encoder, jobs=jobs)
    run(config, demo=demo, announce=lambda message: typer.echo(message, err=True))
