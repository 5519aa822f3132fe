"""/projects/{project}/publish and /tests."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from reibun import formats
from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example
from reibun.formats.source import DEFAULT_ENCODING
from reibun_app.api.routing import ProjectInPath, RevisionNumber, Route, ShortText, TheCaller, TheService
from reibun_app.api.shapes import Page, Paging, Written
from reibun_app.errors import ConflictError, TooLargeError
from reibun_app.service import Service
from reibun_app.serving.live import LiveProject
from reibun_app.serving.trial import Trial, compare, mistakes
from reibun_app.storage import history, projects, test_sets
from reibun_app.storage.history import Counts, Kind
from reibun_app.storage.projects import Head

router = APIRouter(prefix="/projects/{project}", tags=["publishing"], route_class=Route)

_BROKEN_SHOWN = 20


class Publication(BaseModel):
    model_config = ConfigDict(extra="forbid")

    revision: RevisionNumber | None = Field(default=None, description="The latest by default.")
    force: bool = Field(default=False, description="Publish even if tests break.")
    dry_run: bool = Field(default=False, description="Test and compare, but publish nothing.")


class Published(Written):
    """What live traffic gets from now on or, in a dry run, would get."""

    dry_run: bool
    published: int
    previous: int = Field(description="The revision that was live.")
    changes: dict[Kind, Counts]
    tests: Trial


class StoredTests(BaseModel):
    total: int
    notes: list[Fault]


_LATEST = Publication()


@router.post("/publish")
def publish(
    project: ProjectInPath,
    service: TheService,
    caller: TheCaller,
    body: Annotated[Publication, Body(examples=[{"dry_run": True}])] = _LATEST,
) -> Published:
    """Run the test set, and then pin live traffic to a revision, unless a test that passed would fail."""
    with service.reading(project) as snapshot:
        head = projects.head_of(snapshot.connection, project)
        number = head.revision if body.revision is None else body.revision
        previous = head.revision if head.published is None else head.published
        changes = history.summary(snapshot.at(previous), history.past(snapshot, number))
        tests = test_sets.load(snapshot)
    # On copies, one at a time, so that live traffic doesn't wait for the tests.
    found = {
        each: mistakes(LiveProject.at(service.database, head, each, service.config.encoder), tests)
        if tests
        else []
        for each in {previous, number}
    }
    trial = compare(tests, found[previous], found[number])
    if trial.broken and not body.force and not body.dry_run:
        raise _refusal(trial, number)
    revision = head.revision if body.dry_run else _pin(service, head, number, caller.name)
    return Published(
        revision=revision,
        dry_run=body.dry_run,
        published=number,
        previous=previous,
        changes=changes,
        tests=trial,
    )


@router.delete("/publish")
def unpublish(project: ProjectInPath, service: TheService, caller: TheCaller) -> Written:
    """Let live traffic follow the latest revision."""
    with service.reading(project) as snapshot:
        head = projects.head_of(snapshot.connection, project)
    return Written(revision=_pin(service, head, None, caller.name))


@router.get("/tests")
def list_tests(project: ProjectInPath, paging: Paging, service: TheService) -> Page[dict[str, Any]]:
    with service.reading(project) as snapshot:
        tests = test_sets.load(snapshot, paging.offset, paging.limit)
        return paging.page([test.to_dict() for test in tests], test_sets.count(snapshot))


@router.put("/tests")
def put_tests(
    project: ProjectInPath,
    file: UploadFile,
    service: TheService,
    format: Annotated[ShortText | None, Query(description="Told from the file by default.")] = None,
    encoding: Annotated[ShortText, Query(description="Such as cp1252, cp932 or utf-16.")] = DEFAULT_ENCODING,
) -> StoredTests:
    """Store a file's examples as the test set, in place of any."""
    with service.uploads.turn_of(file.file):
        dataset = formats.read(
            file.file.read(),
            name=file.filename or "",
            format=format,
            encoding=encoding,
            kind="examples",
            keep_repeats=True,
        )
        _check_tests(dataset.examples)
        with service.locking(project) as snapshot:
            test_sets.put(snapshot, dataset.examples)
    return StoredTests(total=len(dataset.examples), notes=dataset.notes)


def _check_tests(tests: Sequence[Example]) -> None:
    if len(tests) > test_sets.MAX_TESTS:
        raise TooLargeError(
            f"A test set may have {test_sets.MAX_TESTS:,} examples, not {len(tests):,}. Take a sample."
        )
    if bare := [test for test in tests if test.intents is None and test.spans is None]:
        raise InvalidDataError(
            Fault(f"{test.text!r} has no `intents` and no `spans`, so it could never fail.") for test in bare
        )


@router.delete("/tests", status_code=204)
def delete_tests(project: ProjectInPath, service: TheService) -> None:
    with service.locking(project) as snapshot:
        test_sets.put(snapshot, [])


def _pin(service: Service, seen: Head, number: int | None, author: str | None) -> int:
    with service.locking(seen.name) as snapshot:
        head = projects.head_of(snapshot.connection, seen.name)
        if head.pinned_at != seen.pinned_at:
            raise ConflictError(
                "Someone else changed what is published meanwhile. Look at that, and try again."
            )
        history.past(snapshot, number or 0)
        revision = projects.publish(snapshot.connection, head, number, author)
    service.replica.follow(seen.name, revision)
    return revision


def _refusal(trial: Trial, number: int) -> ConflictError:
    lines = [f"{test.text!r}: {'; '.join(test.differences)}" for test in trial.broken[:_BROKEN_SHOWN]]
    cause = f"Nothing was published, as revision {number} breaks {len(trial.broken):,} of the tests:"
    advice = 'Mend that, or publish with "force": true. "dry_run": true gives the whole report.'
    return ConflictError("\n".join([cause, *lines, advice]))
