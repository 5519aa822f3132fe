"""Options that several commands share."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from reibun.fields import Method
from reibun.settings import Settings


def _setting(name: str, **options: Any) -> Any:
    field = Settings.model_fields[name]
    return Option(help=f"{field.description} [default: {field.default}]", **options)


Examples = Annotated[
    Path, Option(help="The examples: a file or a folder, in any format that can be imported.")
]
Entities = Annotated[Path | None, Option(help="Entity lists, which add to any in the examples' file.")]
Thesaurus = Annotated[Path | None, Option(help="A thesaurus.")]
Format = Annotated[
    str | None,
    Option(metavar="NAME", help="The format of the examples, where it can't be told from the file."),
]
Encoding = Annotated[str, Option(metavar="NAME", help="The encoding of the files, such as cp1252 or cp932.")]
Language = Annotated[
    str | None, Option(metavar="TAG", help="Such as en, de-CH or ja. [default: what the file says, or en]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Out = Annotated[Path | None, Option("--out", "-o", help="The file to write. [default: standard output]")]
Processes = Annotated[
    int, Option(min=1, show_default=False, help="How many share the work. [default: one a core, up to 4]")
]

USUAL_PROCESSES = min(len(os.sched_getaffinity(0)), 4) if sys.platform == "linux" else 1
"""Each takes memory, and a container may see far more cores than it is allowed."""


@dataclass(frozen=True, kw_only=True)
class ProjectOptions:
    """All that says how to answer. The names are those of `read_project`'s arguments."""

    examples: Examples
    entities: Entities = None
    thesaurus: Thesaurus = None
    language: Language = None
    method: Annotated[Method | None, _setting("method")] = None
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="A sentence encoder, to help choose the intent.")
    ] = None
    timezone: Annotated[str | None, _setting("timezone", metavar="NAME")] = None
    deletion: Annotated[float | None, _setting("deletion")] = None
    insertion: Annotated[float | None, _setting("insertion")] = None
    unknown_distance: Annotated[float | None, _setting("unknown_distance")] = None
    threshold: Annotated[float | None, _setting("threshold")] = None
    format: Format = None
    encoding: Encoding = "utf-8"


def with_project_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `ProjectOptions` in place of a command's first parameter."""
    shared = inspect.signature(ProjectOptions).parameters
    _, *own = inspect.signature(command).parameters.values()
    examples, *others = shared.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (examples, *own, *others)]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(ProjectOptions(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
