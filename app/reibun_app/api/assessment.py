"""/evaluate and /check."""

from typing import Annotated, Any

from fastapi import Body, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from reibun.checks import Finding
from reibun.errors import InvalidDataError
from reibun_app.api.jobs import Job, JobInPath, JobRequest, queued, queuing, result, router_for
from reibun_app.api.routing import TheCaller, TheService
from reibun_app.api.shapes import Page, Paging
from reibun_app.storage import jobs, schema

evaluate_router = router_for("evaluate")
check_router = router_for("check")

_MOST_FOLDS = 100
# The page quotes users' texts, and needs nothing but its own styles.
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


class EvaluationRequest(JobRequest):
    folds: int = Field(default=5, ge=2, le=_MOST_FOLDS)


class CheckRequest(JobRequest):
    quick: bool = Field(default=False, description="Skip the checks that need cross-validation.")


_USUAL_EVALUATION, _USUAL_CHECK = EvaluationRequest(), CheckRequest()


@evaluate_router.post("", status_code=202)
def start_evaluation(
    service: TheService,
    caller: TheCaller,
    response: Response,
    body: Annotated[EvaluationRequest, Body(examples=[{"folds": 5}])] = _USUAL_EVALUATION,
) -> Job:
    """Cross-validate a project's examples, as they are now."""
    with queuing(service, caller, body.project) as project:
        if (count := project.count(schema.examples)) < body.folds:
            raise InvalidDataError(
                f"The project's {count} examples can't be cut into {body.folds} folds. "
                "Add examples, or ask for fewer `folds`."
            )
        return queued(jobs.create(project, "evaluate", {"folds": body.folds}), response)


@evaluate_router.get("/{id}/report")
def get_evaluation_report(id: JobInPath, service: TheService) -> dict[str, Any]:
    """What `reibun evaluate --json` prints."""
    report: dict[str, Any] = result(service, id, "evaluate", "report")
    return report


@evaluate_router.get("/{id}/report.html", response_class=HTMLResponse)
def get_evaluation_page(id: JobInPath, service: TheService) -> HTMLResponse:
    """The report as one page, with plots."""
    return HTMLResponse(result(service, id, "evaluate", "page"), headers=_PAGE_HEADERS)


@check_router.post("", status_code=202)
def start_check(
    service: TheService,
    caller: TheCaller,
    response: Response,
    body: Annotated[CheckRequest, Body(examples=[{"project": "default"}])] = _USUAL_CHECK,
) -> Job:
    """Look for annotations that disagree with each other."""
    with queuing(service, caller, body.project) as project:
        return queued(jobs.create(project, "check", {"quick": body.quick}), response)


@check_router.get("/{id}/findings")
def list_findings(id: JobInPath, paging: Paging, service: TheService) -> Page[Finding]:
    return paging.cut(result(service, id, "check", "findings"))
