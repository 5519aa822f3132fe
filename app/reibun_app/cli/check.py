"""`reibun check`"""

from dataclasses import asdict
from itertools import groupby
from typing import Annotated

from typer import Exit, Option

from reibun_app.cli import options
from reibun_app.cli.files import prepare_kernels, read_project
from reibun_app.cli.terminal import emit_json, progress_bar, say, show

_TITLES = {
    "conflict": "The same text with different annotations",
    "unmarked": "Phrases that are marked here but not there",
    "similar_intents": "Intents that are hard to tell apart",
    "contradicted": "Examples that the rest contradict",
}


def check(
    examples: options.Examples,
    entities: options.Entities = None,
    thesaurus: options.Thesaurus = None,
    language: options.Language = None,
    quick: Annotated[bool, Option("--quick", help="Skip the checks that need cross-validation.")] = False,
    strict: Annotated[
        bool, Option("--strict", help="Exit with 1 on any finding, not only a conflict.")
    ] = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Find annotations that disagree with each other."""
    from reibun.checks import check_examples

    project = read_project(
        examples, entities, thesaurus, format=format, encoding=encoding, keep_repeats=True, language=language
    )
    if not quick:
        prepare_kernels()
    with progress_bar("Checking") as progress:
        findings = check_examples(project.data.examples, None if quick else project.build, progress=progress)
    if as_json:
        emit_json([asdict(finding) for finding in findings])
    else:
        for kind, same in groupby(findings, key=lambda finding: finding.kind):
            show(_TITLES[kind])
            for finding in same:
                show(
                    "\n      ".join([f"  {finding.message}", *(each.annotation for each in finding.examples)])
                )
            show()
    say(f"Examples: {len(project.data.examples):,}. Findings: {len(findings):,}.")
    if any(strict or finding.kind == "conflict" for finding in findings):
        raise Exit(1)
