"""/projects/{project}/corpora."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import closing
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter
from starlette.datastructures import UploadFile

from reibun.errors import InvalidDataError
from reibun.fields import Name, Text, storable
from reibun.formats.corpus import CORPUS_FORMATS, Utterance, read_corpus
from reibun.formats.source import DEFAULT_ENCODING
from reibun.tokens import words_of
from reibun_app.api.bodies import spooled
from reibun_app.api.problems import NO_FILE, unspooled
from reibun_app.api.routing import ProjectInPath, Route, ShortText, TheService, TheWriter, uploading
from reibun_app.api.shapes import Erase, Page, Paging
from reibun_app.api.validation import validated
from reibun_app.storage import corpora, erasure

router = APIRouter(prefix="/projects/{project}/corpora", tags=["corpora"], route_class=Route)

CorpusInPath = Annotated[Name, Path(examples=["calls"])]

_FORMAT_OF_MEDIA_TYPE = {
    "text/plain": "text",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/jsonl": "jsonl",
    "application/x-ndjson": "jsonl",
}
_FILE = {"type": "string", "format": "binary"}
_BODIES = {
    "application/json": {
        "schema": {
            "type": "object",
            "properties": {"utterances": {"type": "array", "items": {"type": ["string", "object"]}}},
            "examples": [{"utterances": ["fly to oslo", {"text": "rome", "expected": ["city"]}]}],
        }
    },
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}}},
    **{media_type: {"schema": _FILE} for media_type in _FORMAT_OF_MEDIA_TYPE},
}


class Line(BaseModel):
    """An utterance, and the labels or intents that had just been asked for."""

    model_config = ConfigDict(extra="forbid")

    text: Annotated[Text, AfterValidator(storable)]
    expected: tuple[Name, ...] = ()


GivenLine = Annotated[
    Line,
    BeforeValidator(
        lambda given: {"text": given} if isinstance(given, str) else given, json_schema_input_type=Line | str
    ),
]


class _Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    utterances: list[GivenLine]


_UPLOAD: TypeAdapter[Any] = TypeAdapter(_Upload)


class CorpusSummary(BaseModel):
    name: str = Field(examples=["calls"])
    utterances: int


class CorpusList(BaseModel):
    items: list[CorpusSummary]
    total: int


def utterances_of(lines: Sequence[Line]) -> list[Utterance]:
    """Blank ones are skipped, as they are in a file."""
    found = [Utterance(line.text, line.expected) for line in lines if words_of(line.text)]
    if not found:
        raise InvalidDataError("The corpus is empty. Give `utterances` some texts.")
    return found


@router.get("")
def list_corpora(project: ProjectInPath, service: TheService) -> CorpusList:
    with service.reading(project) as snapshot:
        stored = corpora.named(snapshot)
    items = [CorpusSummary(name=name, utterances=stored[name].size) for name in sorted(stored)]
    return CorpusList(items=items, total=len(items))


@router.put(
    "/{name}",
    responses={201: {"model": CorpusSummary, "description": "The corpus is new."}},
    openapi_extra={"requestBody": {"required": True, "content": _BODIES}},
)
async def put_corpus(
    project: ProjectInPath,
    name: CorpusInPath,
    request: Request,
    response: Response,
    service: TheService,
    format: Annotated[ShortText | None, Query(description=f"Of a file: {', '.join(CORPUS_FORMATS)}.")] = None,
    encoding: Annotated[ShortText, Query(description="Such as cp1252, cp932 or utf-16.")] = DEFAULT_ENCODING,
) -> CorpusSummary:
    """Store unlabelled utterances, in place of any corpus of this name."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    format = format or _FORMAT_OF_MEDIA_TYPE.get(media_type)

    def read(file: UploadFile) -> list[Utterance]:
        data = file.file.read()
        if format or file.filename is not None:
            return read_corpus(data, name=file.filename or "", format=format, encoding=encoding)
        if not data.lstrip(BOM_UTF8).lstrip().startswith(b"{"):
            raise InvalidDataError('Send {"utterances": [...]}, or a file as `curl -F file=@calls.txt` does.')
        return utterances_of(validated(_UPLOAD, data, service.config).utterances)

    def store(file: UploadFile) -> int:
        with closing(file.file), service.uploads.turn_of(file.file):
            utterances = read(file)
            with service.locking(project) as snapshot:
                response.status_code = 200 if name in corpora.named(snapshot) else 201
                return corpora.put(snapshot, name, utterances).size

    with uploading(request) as limited:
        size = await run_in_threadpool(store, await _received(limited, media_type))
    return CorpusSummary(name=name, utterances=size)


@router.get("/{name}")
def get_corpus(project: ProjectInPath, name: CorpusInPath, paging: Paging, service: TheService) -> Page[Line]:
    """The utterances, in the order in which they were given."""
    with service.reading(project) as snapshot:
        corpus = corpora.get(snapshot, name)
        found = corpora.utterances(snapshot.connection, corpus.id, paging.offset, paging.limit)
        return paging.page([Line(text=text, expected=expected) for text, expected in found], corpus.size)


@router.delete("/{name}", status_code=204)
def delete_corpus(
    project: ProjectInPath, name: CorpusInPath, service: TheService, writer: TheWriter, erase: Erase = False
) -> None:
    """Without `erase`, the results of jobs on it stay, and so do the examples that they labelled."""
    if erase:
        with service.erasing(project, writer) as draft:
            erasure.erase_corpus(draft, name)
    else:
        with service.locking(project) as snapshot:
            corpora.remove(snapshot, name)


async def _received(request: Request, media_type: str) -> UploadFile:
    """The body, or the file of a form."""
    try:
        if media_type != "multipart/form-data":
            return await spooled(request)
        file = (await request.form()).get("file")
    except OSError as error:
        raise unspooled(error) from error
    if not isinstance(file, UploadFile):
        raise InvalidDataError(NO_FILE)
    return file
