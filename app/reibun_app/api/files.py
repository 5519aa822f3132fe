"""Import and export, in every format that `reibun.formats` knows."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import Field

from reibun import formats
from reibun.bulk import in_bulk
from reibun.dataset import DataKind, Dataset
from reibun.errors import Fault
from reibun.formats.source import DEFAULT_ENCODING
from reibun.settings import Settings
from reibun_app.api.routing import ProjectInPath, Route, ShortText, TheService, TheWriter
from reibun_app.api.shapes import REVISION_HEADER, Written
from reibun_app.memory import let_go
from reibun_app.storage import datasets, projects
from reibun_app.storage.versions import Changes

router = APIRouter(prefix="/projects/{project}", tags=["files"], route_class=Route)

_NOTES_HEADER = "Reibun-Notes"
_MOST_HEADER_BYTES = 3000
"""Proxies refuse responses whose headers pass 4 KiB."""


class ImportReport(Written):
    """What an import did or, in a dry run, would do."""

    dry_run: bool
    format: str | None = Field(description="The format that the file was read as.", examples=["jsonl"])
    changes: dict[DataKind, Changes] = Field(examples=[{"examples": Changes(added=150, unchanged=2)}])
    notes: list[Fault] = Field(description="What was changed, settled or left out on the way.")


@router.post("/import")
def import_file(
    project: ProjectInPath,
    file: UploadFile,
    service: TheService,
    writer: TheWriter,
    mode: Annotated[
        Literal["append", "replace"],
        Query(description="`replace` touches only the kinds of data in the file."),
    ] = "append",
    dry_run: Annotated[bool, Query(description="Check and count, but store nothing.")] = False,
    format: Annotated[
        ShortText | None, Query(description=f"Told from the file by default: {', '.join(formats.FORMATS)}.")
    ] = None,
    encoding: Annotated[ShortText, Query(description="Such as cp1252, cp932 or utf-16.")] = DEFAULT_ENCODING,
    language: Annotated[ShortText | None, Query(description="Picks one, from a file with several.")] = None,
) -> ImportReport:
    """Store all of a file or, if it has any fault, none of it."""
    with service.reading(project) as snapshot:
        settings = projects.load_settings(snapshot)
    with service.uploads.turn_of(file.file), in_bulk():
        dataset = formats.read(
            file.file.read(), name=file.filename or "", format=format, encoding=encoding, language=language
        )
        notes, read_as = dataset.notes + _language_notes(dataset, settings), dataset.format
        with service.writing(project, "import", writer, dry_run=dry_run) as draft:
            changes = datasets.save(draft, dataset, replace=mode == "replace")
            # The block ends with a build, which reads the examples anew.
            read = list(dataset.examples)
            del dataset
            let_go(read)
    return ImportReport(
        revision=draft.revision, dry_run=dry_run, format=read_as, changes=changes, notes=notes
    )


@router.get(
    "/export",
    response_class=Response,
    responses={
        200: {
            "description": f"The file. `{_NOTES_HEADER}` is a JSON list of what its format couldn't hold.",
            "content": {formats.FORMATS[name].media_type: {} for name in formats.EXPORT_FORMATS},
        }
    },
)
def export_file(
    project: ProjectInPath,
    service: TheService,
    format: Annotated[
        ShortText, Query(description=f"One of: {', '.join(formats.EXPORT_FORMATS)}.")
    ] = "jsonl",
) -> Response:
    """The kinds of data that a format holds, as a file."""
    chosen = formats.FORMATS[formats.format_name(format)]
    with in_bulk(), service.reading(project) as snapshot:
        dataset = datasets.load(snapshot, chosen.writes, lazily=True)
        data, notes = formats.export(dataset, format)
    headers = {
        "Content-Disposition": f'attachment; filename="{project}{chosen.suffix}"',
        REVISION_HEADER: str(snapshot.revision),
        _NOTES_HEADER: _as_header(notes),
    }
    return Response(data, media_type=chosen.media_type, headers=headers)


def _language_notes(dataset: Dataset, settings: Settings) -> list[Fault]:
    if (
        dataset.settings
        or not dataset.language
        or dataset.language.lower().startswith(settings.base_language)
    ):
        return []
    advice = "If that is wrong, set the project's `language`."
    return [Fault(f"The file is in {dataset.language!r}, and the project in {settings.language!r}. {advice}")]


def _as_header(notes: list[Fault]) -> str:
    shown: list[str] = []
    for note in map(str, notes):
        if len(json.dumps([*shown, note])) > _MOST_HEADER_BYTES:
            return json.dumps([*shown, f"... and {len(notes) - len(shown)} more."])
        shown.append(note)
    return json.dumps(shown)
