"""The plans of the jobs that judge a project's examples: cross-validation, and the check."""

import time
from dataclasses import asdict

from reibun.checks import check_examples
from reibun.errors import InvalidDataError
from reibun.evaluation import cross_validate
from reibun.evaluation.page import to_html
from reibun.evaluation.runs import Builder, Progress
from reibun.examples import Example
from reibun.tokens import words_of
from reibun_app.jobs.steps import Bench, Runner
from reibun_app.serving.building import build
from reibun_app.storage import datasets
from reibun_app.storage.provenance import labelling_job

_TELL_EVERY = 0.5


def evaluation_plan(job: Runner) -> None:
    job.do(evaluate)


def check_plan(job: Runner) -> None:
    job.do(check)


def evaluate(bench: Bench) -> None:
    examples, builder = _material(bench)
    report = cross_validate(builder, examples, bench.job.options["folds"], progress=_progress(bench))
    if not report.sentences.scored:
        raise InvalidDataError("No example has `intents` or `spans`, so there is nothing to score.")
    bench.store("report", report.to_dict(), is_result=True)
    title = f"{bench.job.project}, revision {bench.job.revision}"
    bench.store("page", to_html(report, title=title), is_result=True)


def check(bench: Bench) -> None:
    examples, builder = _material(bench)
    is_quick = bench.job.options["quick"]
    findings = check_examples(examples, None if is_quick else builder, progress=_progress(bench))
    bench.store("findings", list(map(asdict, findings)), is_result=True)


STEPS = (evaluate, check)


def _material(bench: Bench) -> tuple[list[Example], Builder]:
    """People's examples, to judge. Machine-labelled ones are no standard, and only help to extract."""
    with bench.database.reading() as connection:
        content = datasets.load(bench.job.snapshot(connection))
    judged = [example for example in content.examples if labelling_job(example) is None]
    taken = {words_of(example.text) for example in judged}
    helping = [example for example in content.examples if words_of(example.text) not in taken]
    return judged, lambda some: build(some + helping, content, bench.config.encoder)


def _progress(bench: Bench) -> Progress:
    told_at = 0.0

    def tell(done: int, total: int) -> None:
        nonlocal told_at
        if done == total or time.monotonic() > told_at + _TELL_EVERY:
            bench.tell(done=done, total=total)
            told_at = time.monotonic()

    return tell
