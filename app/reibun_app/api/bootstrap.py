"""/bootstrap: starting a job, and reading its results."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from fastapi import Body, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, model_validator
from pydantic_core import to_json

from reibun.bootstrap import Candidate, Method, Pattern, Report, check_seeds
from reibun.entities import Phrase
from reibun.errors import InvalidDataError
from reibun.fields import Name
from reibun_app.api.corpora import GivenLine, utterances_of
from reibun_app.api.jobs import (
    BootstrapFile,
    Job,
    JobInPath,
    JobRequest,
    done,
    queued,
    queuing,
    result,
    router_for,
)
from reibun_app.api.routing import TheCaller, TheService
from reibun_app.api.shapes import Page, Paging
from reibun_app.jobs.review import Decision, Review
from reibun_app.service import Service
from reibun_app.storage import corpora, entities, jobs, projects, rejections
from reibun_app.storage.parts import count_parts
from reibun_app.storage.versions import Snapshot

router = router_for("bootstrap")

_EXAMPLE = {"utterances": ["fly to denver today", "fly to oslo today"], "seeds": {"city": ["denver"]}}
_JSONL = "application/jsonl"


class BootstrapRequest(JobRequest):
    """A stored `corpus` or some `utterances`, and a few phrases of each type to start from."""

    corpus: Name | None = None
    utterances: list[GivenLine] | None = None
    seeds: dict[Name, list[Phrase]] | None = Field(
        None, description="Without `seeds` and `types`, all of the project's lists are the seeds."
    )
    types: list[Name] = Field([], description="Types whose stored lists are seeds too.")
    method: Method = "guarded"
    threshold: float | None = Field(None, gt=0, lt=1, description="For `classic`: the score to pass.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.corpus is None) == (self.utterances is None):
            raise ValueError("Give either `corpus`, the name of a stored one, or `utterances`.")
        if self.threshold is not None and self.method != "classic":
            raise ValueError("Only the method 'classic' has a threshold. Choose it, or leave that out.")
        return self


class ReviewedCandidate(Candidate):
    decision: Decision | None = Field(description="`accepted` if it is on the project's list now.")


@router.post("", status_code=202)
def start_bootstrap(
    body: Annotated[BootstrapRequest, Body(examples=[_EXAMPLE])],
    service: TheService,
    caller: TheCaller,
    response: Response,
) -> Job:
    """Grow entity lists from seeds, and label a corpus. The project stays as it is until you accept."""
    given = utterances_of(body.utterances or []) if body.corpus is None else []
    with queuing(service, caller, body.project) as project:
        seeds = _seeds(body, project)
        check_seeds(seeds)
        corpus = (
            corpora.put(project, None, given) if body.corpus is None else corpora.get(project, body.corpus)
        )
        options = body.model_dump(include={"corpus", "method", "threshold"})
        options |= {"types": sorted(seeds), "utterances": corpus.size}
        job = jobs.create(project, "bootstrap", options, corpus.id)
        lists = {"seeds": seeds, "rejected": rejections.load(project)}
        jobs.put_part(project.connection, job.id, "lists", lists, is_result=False)
    return queued(job, response)


@router.get("/{id}/candidates")
def list_candidates(
    id: JobInPath, paging: Paging, service: TheService, entity: Name | None = None, min_score: float = 0
) -> Page[ReviewedCandidate]:
    """By type, the best first."""
    report = report_of(service, id)
    with service.database.reading() as connection:
        review = Review(report, projects.latest(connection, done(connection, id, "bootstrap").project))
    found = [each for each in report.candidates if entity in (None, each.entity) and each.score >= min_score]
    items = [
        ReviewedCandidate(**dict(each), decision=review.decision(each)) for each in paging.cut(found).items
    ]
    return paging.page(items, len(found))


@router.get("/{id}/patterns")
def list_patterns(
    id: JobInPath, paging: Paging, service: TheService, entity: Name | None = None
) -> Page[Pattern]:
    """By type, those with the most phrases first."""
    return paging.cut([each for each in report_of(service, id).patterns if entity in (None, each.entity)])


@router.get("/{id}/labelled")
def list_labelled(id: JobInPath, paging: Paging, service: TheService) -> Page[dict[str, Any]]:
    """An example for each utterance of the corpus, in its order."""
    with service.database.reading() as connection:
        total = done(connection, id, "bootstrap").options["utterances"]
        return paging.page(list(jobs.lines(connection, id, "labelled", paging.offset, paging.limit)), total)


@router.get(
    "/{id}/files/{name}",
    response_class=Response,
    responses={200: {"description": "The file.", "content": {"application/json": {}, _JSONL: {}}}},
)
def download_result(
    id: JobInPath,
    name: BootstrapFile,
    service: TheService,
) -> Response:
    """One of the files that `reibun bootstrap` writes."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    if name == "labelled.jsonl":
        return StreamingResponse(map(_jsonl, labelled_parts(service, id)), 200, headers, _JSONL)
    content = result(service, id, "bootstrap", "report")[name.partition(".")[0]]
    if name == "entities.json":
        return Response(to_json(content, indent=2) + b"\n", 200, headers, "application/json")
    return Response(_jsonl(content), 200, headers, _JSONL)


def report_of(service: Service, job_id: str) -> Report:
    return Report.model_validate(result(service, job_id, "bootstrap", "report"))


def labelled_parts(service: Service, job_id: str) -> Iterator[list[dict[str, Any]]]:
    """Each is read in a transaction of its own, so that a slow reader holds no connection."""

    def part(number: int) -> Any:
        with service.database.reading() as connection:
            return jobs.part(connection, job_id, "labelled", number)

    with service.database.reading() as connection:
        size = done(connection, job_id, "bootstrap").options["utterances"]
    return map(part, range(count_parts(size)))


def _seeds(body: BootstrapRequest, project: Snapshot) -> dict[str, list[str]]:
    seeds = dict(body.seeds or {})
    takes_all = body.seeds is None and not body.types
    for name in entities.names(project) if takes_all else body.types:
        listed = [phrase for phrase, _ in entities.get(project, name).phrases()]
        if listed or not takes_all:
            seeds[name] = [*seeds.get(name, ()), *listed]
    if takes_all and not seeds:
        raise InvalidDataError(
            'The project has no entity lists to start from. Give `seeds`, as in {"city": ["denver", "oslo"]}.'
        )
    return seeds


def _jsonl(records: Iterable[object]) -> bytes:
    return b"".join(to_json(record) + b"\n" for record in records)
