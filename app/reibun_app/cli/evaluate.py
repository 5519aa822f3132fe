"""`reibun evaluate`"""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Exit, Option

from reibun import evaluation
from reibun.errors import InvalidDataError
from reibun.evaluation.report import Confusion, Report, Score, percent
from reibun_app.cli import options
from reibun_app.cli.files import Project, check_output, prepare_kernels, read_file, read_project
from reibun_app.cli.terminal import emit_json, progress_bar, say, show, show_table

_CONFUSIONS_SHOWN = 10
_MEASURES = ("spans", "features", "intents", "sentences")


@options.with_project_options
def evaluate(
    given: options.ProjectOptions,
    test: Annotated[Path | None, Option(help="Annotated utterances to test on.")] = None,
    folds: Annotated[
        int | None, Option(min=2, help="Cross-validate the examples in this many parts.")
    ] = None,
    as_json: options.Json = False,
    errors: Annotated[bool, Option("--errors", help="List each example that came out wrong.")] = False,
    html: Annotated[Path | None, Option(help="Also write a report with plots to this file.")] = None,
    fail_under: Annotated[
        list[str] | None,
        Option(
            metavar="[MEASURE=]SHARE",
            help="Exit with 1 below this, such as 0.8 or spans=90%. Repeatable. "
            "The measures are spans, features, intents and sentences (the default).",
        ),
    ] = None,
    processes: options.Processes = options.USUAL_PROCESSES,
) -> None:
    """Measure accuracy on a test set, or by cross-validation."""
    if (test is None) == (folds is None):
        raise BadParameter("Give either --test FILE or --folds N.")
    floors = list(map(_floor, fail_under or ()))
    if html:
        check_output(html, [given.examples, test, given.entities, given.thesaurus])
    project = read_project(**vars(given))
    if test:
        report = _on_test_set(project, test, given.encoding, processes)
    else:
        report = _on_folds(project, folds or 0, processes)
    if not report.sentences.scored:
        raise InvalidDataError("No example has `intents` or `spans`, so there is nothing to score.")
    if as_json:
        emit_json(report.to_dict())
    else:
        _show_report(report, with_errors=errors)
    if html:
        from reibun.evaluation.page import to_html

        html.write_text(to_html(report, title=(test or given.examples).name), encoding="utf-8")
    _enforce(floors, report)


def _on_test_set(project: Project, path: Path, encoding: str, processes: int) -> Report:
    language = project.settings.language
    tests = read_file(path, "examples", encoding=encoding, language=language, keep_repeats=True).examples
    extractor = project.extractor()
    if stored := sum(example.id in extractor.examples for example in tests):
        say(f"{stored:,} of the {len(tests):,} test texts are among the examples, which flatters the scores.")
    with progress_bar("Evaluating") as progress:
        return evaluation.evaluate(extractor, tests, progress=progress, processes=processes)


def _on_folds(project: Project, folds: int, processes: int) -> Report:
    prepare_kernels()
    with progress_bar("Cross-validating") as progress:
        return evaluation.cross_validate(
            project.build, project.data.examples, folds, progress=progress, processes=processes
        )


def _floor(given: str) -> tuple[str, float]:
    measure, _, number = given.replace(" ", "").rpartition("=")
    try:
        share = float(number.removesuffix("%"))
    except ValueError:
        share = -1
    if number.endswith("%") or share > 1:
        share /= 100
    if not 0 <= share <= 1 or measure not in ("", *_MEASURES):
        raise BadParameter(
            f"{given!r} is no floor. Write 0.8, 80% or spans=80%. The measures: {', '.join(_MEASURES)}.",
            param_hint="--fail-under",
        )
    return measure or "sentences", share


def _enforce(floors: list[tuple[str, float]], report: Report) -> None:
    shares = (report.spans.f1, report.features.f1, report.intent_accuracy, report.sentence_accuracy)
    reached = dict(zip(_MEASURES, shares, strict=True))
    # Rounded, since 28.1 / 100 is a hair above 281 / 1000.
    missed = [(measure, floor) for measure, floor in floors if round((reached[measure] or 0) - floor, 9) < 0]
    for measure, floor in missed:
        share = reached[measure]
        outcome = "have nothing to score" if share is None else f"reach {share:.2%}"
        say(f"Failed: {measure} {outcome}, and the floor is {floor:.2%}.")
    if missed:
        raise Exit(1)


def _show_report(report: Report, *, with_errors: bool) -> None:
    _show_scores(f"{report.examples:,} examples", {"spans": report.spans, "features": report.features})
    shares = {
        "intent accuracy": report.intent_accuracy,
        "sentence accuracy": report.sentence_accuracy,
        "calibration error of intents": report.intent_calibration.error,
        "calibration error of spans": report.span_calibration.error,
    }
    show()
    show_table(["measure", "%"], [(name, percent(share)) for name, share in shares.items()])
    features = report.per_feature if report.per_feature != report.per_label else {}
    for title, scores in ("intent", report.per_intent), ("label", report.per_label), ("feature", features):
        if scores:
            show()
            _show_scores(title, scores)
    _show_confusions("intent", report.intent_confusions)
    _show_confusions("label", report.label_confusions)
    for mistake in report.errors if with_errors else ():
        show("\n    ".join([f"\n{mistake.text}", *mistake.differences()]))


def _show_scores(title: str, scores: dict[str, Score]) -> None:
    rows = [
        (name, *map(percent, (score.precision, score.recall, score.f1)), score.annotated)
        for name, score in scores.items()
    ]
    show_table([title, "precision", "recall", "F1", "annotated"], rows)


def _show_confusions(title: str, confusions: list[Confusion]) -> None:
    rows = [
        (each.annotated, each.found + " (other edges)" * (each.found == each.annotated), each.count)
        for each in confusions[:_CONFUSIONS_SHOWN]
    ]
    if rows:
        show()
        show_table([f"annotated {title}", "read as", "times"], rows, names=2)
