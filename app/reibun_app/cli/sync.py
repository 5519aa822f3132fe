"""`reibun push` and `reibun pull`"""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from reibun.dataset import Dataset
from reibun.errors import InvalidDataError
from reibun_app.cli import options
from reibun_app.cli.files import naming, read_file
from reibun_app.cli.terminal import say, say_notes, show
from reibun_app.config import variable

if TYPE_CHECKING:
    from reibun_app.client import Client
    from reibun_app.sync.items import Change

_CHANGES_SHOWN = 20

Url = Annotated[
    str | None,
    Option(
        "--url",
        metavar="URL",
        envvar="REIBUN_URL",
        help="The service. Its key is read from REIBUN_ADMIN_KEY. [default: http://127.0.0.1:8000]",
    ),
]
ProjectName = Annotated[str, Option(metavar="NAME", help="The project.")]
DryRun = Annotated[bool, Option("--dry-run", help="List every change, and make none.")]


def push(
    path: Annotated[Path, Argument(help="A folder or a file, in any format that can be imported.")],
    url: Url = None,
    project: ProjectName = "default",
    dry_run: DryRun = False,
    force: Annotated[
        bool, Option("--force", help="Overwrite changes that were made in the project.")
    ] = False,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    language: options.Language = None,
) -> None:
    """Make a running service's project match files, all or nothing."""
    from reibun_app.sync import transfer

    local = read_file(path, None, all_notes=True, format=format, encoding=encoding, language=language)
    local.language = language or local.language
    with _connect(url, project) as client:
        outcome = transfer.push(client, path, local, dry_run=dry_run, force=force)
    _list(outcome.changes, in_full=dry_run)
    target = f"the new project {project!r}" if outcome.is_new else repr(project)
    if dry_run:
        say(f"Would push to {target}: {_counted(outcome.changes)}.")
    else:
        say(f"Pushed to {target}, now at revision {outcome.revision}: {_counted(outcome.changes)}.")


def pull(
    folder: Annotated[Path, Argument(help="Where the project's files are, or are to be.")],
    url: Url = None,
    project: ProjectName = "default",
    dry_run: DryRun = False,
    force: Annotated[bool, Option("--force", help="Overwrite changes that were made in the files.")] = False,
) -> None:
    """Bring a running service's project into files that suit git."""
    from reibun_app.sync import transfer

    local = _read_folder(folder, force=force)
    with _connect(url, project) as client:
        outcome = transfer.pull(client, folder, local, dry_run=dry_run, force=force)
    _list(outcome.changes, in_full=dry_run)
    verb = "Would pull" if dry_run else "Pulled"
    say(f"{verb} revision {outcome.revision} of {project!r}: {_counted(outcome.changes)}.")
    if outcome.kept:
        say(f"Your own changes stay, and are yet to be pushed: {_counted(outcome.kept)}.")


def _connect(url: str | None, project: str) -> "Client":
    from reibun_app.client import DEFAULT_URL, Client

    return Client(url or DEFAULT_URL, project=project, key=os.environ.get(variable("admin_key")))


def _read_folder(folder: Path, *, force: bool) -> Dataset:
    from reibun_app.sync.folder import check_layout, read_own_files

    if folder.is_file():
        raise InvalidDataError(f"{folder} is a file. Name a folder, which a pull fills with four files.")
    check_layout(folder)
    try:
        with naming(folder):
            local = read_own_files(folder)
    except InvalidDataError as error:
        if force:
            return Dataset()
        raise InvalidDataError(f"{error}\nCorrect the files, or overwrite them with --force.") from None
    say_notes(str(folder), local.notes)
    return local


def _list(changes: "list[Change]", *, in_full: bool) -> None:
    shown = changes if in_full else changes[:_CHANGES_SHOWN]
    for change in shown:
        show(str(change))
    if len(shown) < len(changes):
        show(f"... and {len(changes) - len(shown):,} more.")


def _counted(changes: "list[Change]") -> str:
    counts = Counter(change.sign for change in changes)
    verbs = {"+": "added", "~": "changed", "-": "removed"}
    return (
        ", ".join(f"{counts[sign]:,} {verb}" for sign, verb in verbs.items() if counts[sign]) or "no changes"
    )
