"""`reibun worker`."""

from typing import Annotated

import typer

from reibun_app.config import Config, help_for


def worker(
    db: Annotated[str | None, typer.Option(help=help_for("db"))] = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME", help=help_for("encoder"))] = None,
) -> None:
    """Run the jobs of a service's database, together with any other workers."""
    from reibun_app.jobs.worker import new_worker_id, work

    work(Config.load(db=db, encoder=encoder), new_worker_id())
