"""Push and pull. Each compares the files, the project, and the record of what they last agreed on."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reibun import formats
from reibun.dataset import Dataset
from reibun.formats.bundles import zipped
from reibun_app.client import Client, ResponseError
from reibun_app.errors import ConflictError
from reibun_app.sync.folder import FILES, Record, files_of, write_files
from reibun_app.sync.items import Change, Items, changes, differing, digests_of, items_of, of_kinds

_CONFLICTS_SHOWN = 20


@dataclass(slots=True)
class Outcome:
    """What was done or, in a dry run, would be."""

    changes: list[Change]
    revision: int
    is_new: bool = False
    """Whether a push creates the project."""
    kept: list[Change] = field(default_factory=list)
    """Changes in the files that a pull left, and that are yet to be pushed."""


def push(client: Client, path: Path, local: Dataset, *, dry_run: bool, force: bool) -> Outcome:
    """Put the kinds of data that the files hold in place of the project's, in one revision."""
    try:
        everything, revision, is_new = *_fetch(client), False
    except ResponseError as error:
        if error.status != 404:
            raise
        everything, revision, is_new = {}, 0, True
    if is_new and local.language:
        local.settings = local.settings_with()
    record = Record(path, client.url, client.project)
    agreed = record.load(revision, everything)
    ours, theirs = items_of(local), of_kinds(everything, local.kinds)
    our_digests, their_digests = digests_of(ours), digests_of(theirs)
    keys = differing(our_digests, their_digests)
    if not force and (undone := keys & differing(their_digests, agreed)):
        raise _conflict(
            "Nothing was pushed, as that would undo changes in the project:",
            changes(ours, theirs, undone),
            "Get them with `reibun pull`, or overwrite them with --force.",
        )
    if is_new and not dry_run:
        client.configure()
    if keys and not (is_new and dry_run):
        archive = zipped(files_of(ours, local.kinds), compress=False)
        # An edit may land between the comparison above and this write.
        seen = None if force else revision
        revision = client.import_file(
            archive, mode="replace", format="archive", dry_run=dry_run, if_revision=seen
        ).revision
    if not dry_run:
        # The files may be read-only, as in CI. An old record only makes the next push more careful.
        with suppress(OSError):
            record.save(revision, of_kinds(agreed, FILES.keys() - local.kinds) | our_digests)
    return Outcome(changes(theirs, ours, keys), revision, is_new=is_new)


def pull(client: Client, folder: Path, local: Dataset, *, dry_run: bool, force: bool) -> Outcome:
    """Bring the project's changes into the files, and keep the changes that were made there."""
    theirs, revision = _fetch(client)
    record, ours = Record(folder, client.url, client.project), items_of(local)
    # A file that is missing is fetched again, rather than taken for the deletion of all that it held.
    agreed = of_kinds(record.load(revision, theirs), local.kinds)
    our_digests, their_digests = digests_of(ours), digests_of(theirs)
    keys = differing(our_digests, their_digests)
    kept = set() if force else keys & differing(our_digests, agreed)
    if contested := kept & differing(their_digests, agreed):
        raise _conflict(
            "Nothing was pulled, as both the files and the project have changed these:",
            changes(ours, theirs, contested),
            "Make them agree, or take one side as a whole with `pull --force` or `push --force`.",
        )
    if not dry_run:
        merged = {key: item for key, item in theirs.items() if key not in kept}
        merged |= {key: ours[key] for key in kept & ours.keys()}
        stale = {key.kind for key in keys - kept} | (FILES.keys() - local.kinds)
        write_files(folder, files_of(merged, stale))
        record.save(revision, their_digests)
    return Outcome(changes(ours, theirs, keys - kept), revision, kept=changes(theirs, ours, kept))


def _fetch(client: Client) -> tuple[Items, int]:
    export = client.export("archive")
    return items_of(formats.read(export.data, format="archive")), export.revision


def _conflict(cause: str, found: list[Change], advice: str) -> ConflictError:
    lines = [f"  {change}" for change in found[:_CONFLICTS_SHOWN]]
    if len(found) > len(lines):
        lines.append(f"  ... and {len(found) - len(lines):,} more.")
    return ConflictError("\n".join([cause, *lines, advice]))
