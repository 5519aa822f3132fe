"""Accepting and rejecting what a bootstrap found, and taking either back."""

import itertools
from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, ConfigDict, Field, RootModel

from reibun.entities import Phrase
from reibun.fields import Name
from reibun_app.api.bootstrap import labelled_parts, report_of
from reibun_app.api.jobs import JobInPath, done
from reibun_app.api.routing import ProjectInPath, Route, ShortText, TheService, TheWriter
from reibun_app.api.shapes import Edited, Written
from reibun_app.jobs.review import Choice, Review, add_examples, usable_examples
from reibun_app.service import Service
from reibun_app.storage import examples, rejections
from reibun_app.storage.versions import Changes

router = APIRouter(tags=["bootstrap"], route_class=Route)

_Phrases = dict[Name, list[Phrase]]


class Acceptance(BaseModel):
    """Without `candidates` and `min_score`, all candidates that weren't rejected. With both, either kind."""

    model_config = ConfigDict(extra="forbid")

    candidates: _Phrases | None = Field(default=None, description="The chosen phrases, by type.")
    min_score: float | None = Field(default=None, ge=0, le=1, description="Those that score at least this.")
    examples: bool = Field(default=True, description="Whether the labelled utterances are stored too.")
    dry_run: bool = Field(default=False, description="Count, but store nothing.")


class Accepted(Written):
    """What an acceptance did or, in a dry run, would do."""

    dry_run: bool
    values: dict[str, list[str]] = Field(description="The values that are new on each list.")
    examples: Changes
    skipped: int = Field(description="Utterances that were left out, as a person has stored them.")


class Rejection(BaseModel):
    model_config = ConfigDict(extra="forbid")

    candidates: _Phrases = Field(description="The wrong phrases, by type.")


class Rejections(RootModel[_Phrases]):
    """All the phrases that the project remembers as not being of a type."""


_ALL = Acceptance()


@router.post("/bootstrap/{id}/accept")
def accept_candidates(
    id: JobInPath,
    service: TheService,
    writer: TheWriter,
    body: Annotated[
        Acceptance, Body(examples=[{"min_score": 0.8}, {"candidates": {"city": ["oslo"]}}, {}])
    ] = _ALL,
) -> Accepted:
    """Write seeds, candidates and the utterances that they label to the project, as one revision."""
    report, project = report_of(service, id), _project_of(service, id)
    with service.reading(project) as snapshot:
        kept = Review(report, snapshot).kept(Choice(body.candidates, body.min_score))
    labelled = itertools.chain.from_iterable(labelled_parts(service, id) if body.examples else ())
    usable = usable_examples(labelled, kept)
    with service.writing(project, "accept", writer, dry_run=body.dry_run) as draft:
        # The project may have been deleted meanwhile, with its jobs.
        done(draft.connection, id, "bootstrap")
        draft.rebase = True
        values = Review(report, draft).add_values(draft, kept)
        changes, skipped = add_examples(draft, id, usable)
    return Accepted(
        revision=draft.revision, dry_run=body.dry_run, values=values, examples=changes, skipped=skipped
    )


@router.post("/bootstrap/{id}/reject")
def reject_candidates(
    id: JobInPath,
    body: Annotated[Rejection, Body(examples=[{"candidates": {"city": ["tomorrow"]}}])],
    service: TheService,
) -> Rejections:
    """Remember that candidates are wrong. Accepting passes them over, and later jobs steer clear of them."""
    report = report_of(service, id)
    with service.locking(_project_of(service, id)) as project:
        Review(report, project).check(body.candidates)
        rejections.add(project, body.candidates)
        return Rejections(rejections.load(project))


@router.get("/projects/{project}/rejections")
def get_rejections(project: ProjectInPath, service: TheService) -> Rejections:
    with service.reading(project) as snapshot:
        return Rejections(rejections.load(snapshot))


@router.put("/projects/{project}/rejections")
def put_rejections(
    project: ProjectInPath,
    body: Annotated[Rejections, Body(examples=[{"city": ["tomorrow"]}])],
    service: TheService,
) -> Rejections:
    """Put these in place of all that are remembered."""
    with service.locking(project) as snapshot:
        rejections.remove(snapshot, rejections.load(snapshot))
        rejections.add(snapshot, body.root)
        return Rejections(rejections.load(snapshot))


@router.delete("/projects/{project}/machine-labelled")
def delete_machine_labelled(
    project: ProjectInPath,
    service: TheService,
    writer: TheWriter,
    job: Annotated[ShortText | None, Query(description="Only those of this job.")] = None,
) -> Edited:
    """Delete the examples that jobs labelled and nobody has saved since. The lists stay as they are."""
    with service.writing(project, "unaccept", writer) as draft:
        draft.rebase = True
        changes = examples.remove_found(draft, examples.Search(machine_labelled=True, job=job))
    return Edited(revision=draft.revision, changes=changes)


def _project_of(service: Service, job_id: str) -> str:
    with service.database.reading() as connection:
        return done(connection, job_id, "bootstrap").project
