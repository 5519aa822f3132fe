"""A typed client of the HTTP API. It imports neither Numba nor the server.

ReibunError
└── ClientError
    ├── UnreachableError   no answer came
    └── ResponseError      the answer was a refusal, a failure, or not Reibun's
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_json

from reibun.entities import EntityType, EntityTypeLike, as_entities
from reibun.errors import Fault, ReibunError
from reibun.examples import Example, ExampleLike, as_example
from reibun.fields import Method
from reibun.requests import Hypothesis, Request
from reibun.results import Result
from reibun.settings import Settings
from reibun_app.config import is_loopback

DEFAULT_URL = "http://127.0.0.1:8000"

_PAGE = 1000
_FILE_SECONDS = 600.0


class ClientError(ReibunError):
    """A call to the service failed."""


class UnreachableError(ClientError):
    """No answer came. A write may still have been stored, and is safe to repeat."""


class ResponseError(ClientError):
    """The service said no. The message says why, and `faults` lists each fault of the input."""

    def __init__(self, detail: str, status: int, faults: Sequence[Fault] = ()) -> None:
        super().__init__(detail, status, faults)
        self.detail, self.status, self.faults = detail, status, list(faults)

    def __str__(self) -> str:
        return self.detail


class Context(TypedDict, total=False):
    """The fields of a `Request`, besides its text."""

    nbest: Sequence[Hypothesis | Mapping[str, Any]] | None
    expected: Sequence[str] | None
    allowed_intents: Sequence[str] | None
    entities: Mapping[str, EntityTypeLike] | None
    now: datetime | str | None
    timezone: str | None
    method: Method | None
    explain: bool
    draft: bool


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What an import did or, in a dry run, would do."""

    revision: int
    dry_run: bool
    format: str
    changes: dict[str, dict[str, int]]
    """For each kind of data, how many items were `added`, `changed`, `removed` and `unchanged`."""
    notes: list[Fault]


@dataclass(frozen=True, slots=True)
class Export:
    """A file, the revision that it holds, and what its format couldn't hold."""

    data: bytes
    revision: int
    notes: list[str]


@dataclass(frozen=True, slots=True)
class _Problem:
    detail: str
    errors: tuple[Fault, ...] = ()


_RESULT, _REPORT = TypeAdapter(Result), TypeAdapter(ImportReport)
_PROBLEM, _NOTES = TypeAdapter(_Problem), TypeAdapter(list[str])


class Client:
    """One project of a running service. Threads may share a client, and it always sees its own writes."""

    def __init__(
        self, url: str = DEFAULT_URL, *, project: str = "default", key: str | None = None, timeout: float = 60
    ) -> None:
        address = _checked_address(url)
        key = (key or "").strip()
        if not key.isprintable():
            raise ClientError("The key holds a line break or another control character. Copy it again.")
        self.project = project
        self.url = str(address).rstrip("/")
        self._written = 0
        self._home = f"/projects/{_segment(project)}"
        self._http = httpx.Client(
            base_url=self.url,
            headers={b"Authorization": f"Bearer {key}".encode()} if key else None,
            timeout=timeout,
            # A proxy from the environment would take this machine's own address for its own.
            trust_env=not is_loopback(address.host),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def extract(self, text: str | None = None, **context: Unpack[Context]) -> Result:
        """Understand one utterance, as `Extractor.extract` does."""
        return _result(self._call("POST", "/extract", self._target() | {"text": text, **context}))

    def extract_batch(self, requests: Iterable[str | Request | Mapping[str, Any]]) -> list[Result]:
        """Results in the order of the requests, which may be as many as the service takes in one batch."""
        items = [{"text": request} if isinstance(request, str) else request for request in requests]
        answer = self._call("POST", "/extract/batch", self._target() | {"items": items})
        return list(map(_result, answer["results"]))

    def configure(self, **settings: Any) -> Settings:
        """Create the project if it is new, change the settings that are given, and return them all."""
        project = self._write("PUT", "", settings)
        return Settings.model_validate({name: project[name] for name in Settings.model_fields})

    def examples(
        self, *, q: str | None = None, intent: str | None = None, label: str | None = None
    ) -> Iterator[Example]:
        """The stored examples that have `q` in their text, and the intent and the label."""
        offset = 0
        while True:
            search = {"q": q, "intent": intent, "label": label, "offset": offset, "limit": _PAGE}
            page = self._call("GET", f"{self._home}/examples", params=search)
            for item in page["items"]:
                yield as_example({key: value for key, value in item.items() if key != "id"})
            if (offset := offset + _PAGE) >= page["total"]:
                return

    def add(self, example: ExampleLike) -> Example:
        """Store an example, in place of any with the same normalised text and `expected`."""
        example = as_example(example)
        self._write("POST", "/examples", example.to_dict())
        return example

    def remove(self, example_id: str) -> None:
        self._write("DELETE", f"/examples/{_segment(example_id)}")

    def entities(self) -> dict[str, EntityType]:
        return as_entities(self._call("GET", f"{self._home}/entities"))

    def set_entity(self, name: str, entity: EntityTypeLike | None) -> None:
        """Create or replace an entity type, or delete it with None."""
        self._write("DELETE" if entity is None else "PUT", f"/entities/{_segment(name)}", entity)

    def add_values(self, name: str, values: Mapping[str, Sequence[str]]) -> None:
        """Add values to a stored type, or replace their synonyms."""
        self._write("PATCH", f"/entities/{_segment(name)}", {"values": values})

    def remove_values(self, name: str, values: Sequence[str]) -> None:
        self._write("PATCH", f"/entities/{_segment(name)}", {"remove": values})

    def import_file(
        self,
        file: str | PathLike[str] | bytes,
        *,
        mode: Literal["append", "replace"] = "append",
        dry_run: bool = False,
        format: str | None = None,
        encoding: str | None = None,
        language: str | None = None,
        if_revision: int | None = None,
    ) -> ImportReport:
        """Store all of a file, given as its path or its bytes, or none of it.

        With `if_revision`, it is refused if it would overwrite what was written after that revision.
        """
        upload = ("upload", file) if isinstance(file, bytes) else (Path(file).name, Path(file).read_bytes())
        reading = {"format": format, "encoding": encoding, "language": language}
        params = {"mode": mode, "dry_run": dry_run, "if_revision": if_revision, **reading}
        report = self._write("POST", "/import", params=params, files={"file": upload}, timeout=_FILE_SECONDS)
        return _REPORT.validate_python(report)

    def export(self, format: str = "jsonl") -> Export:
        response = self._send("GET", f"{self._home}/export", params={"format": format}, timeout=_FILE_SECONDS)
        if "Reibun-Revision" not in response.headers:
            raise self._foreign(response)
        notes = _NOTES.validate_json(response.headers["Reibun-Notes"])
        return Export(response.content, int(response.headers["Reibun-Revision"]), notes)

    def _target(self) -> dict[str, Any]:
        return {"project": self.project, "min_revision": self._written or None}

    def _write(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        answer = self._call(method, self._home + path, body, **options)
        self._written = max(self._written, answer["revision"])
        return answer

    def _call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        if body is not None:
            options |= {"content": to_json(body), "headers": {"Content-Type": "application/json"}}
        response = self._send(method, path, **options)
        try:
            return response.json()
        except ValueError:
            raise self._foreign(response) from None

    def _send(
        self, method: str, path: str, params: Mapping[str, Any] | None = None, **options: Any
    ) -> httpx.Response:
        given = {name: value for name, value in (params or {}).items() if value is not None}
        try:
            response = self._http.request(method, path, params=given, **options)
        except httpx.RequestError as error:
            raise UnreachableError(
                f"Reibun doesn't answer at {self.url} ({str(error) or type(error).__name__}). "
                "Check the address, and that `reibun serve` is running."
            ) from error
        if response.is_success:
            return response
        try:
            problem = _PROBLEM.validate_json(response.content)
        except ValueError:
            raise self._foreign(response) from None
        raise ResponseError(problem.detail, response.status_code, problem.errors)

    def _foreign(self, response: httpx.Response) -> ResponseError:
        status = f"{response.status_code} {response.reason_phrase}"
        advice = "Check the address, and any proxy in between."
        return ResponseError(
            f"The answer from {self.url} ({status}) is not Reibun's. {advice}", response.status_code
        )


def _checked_address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.userinfo or address.query:
        raise ClientError(f"Give the service's address as in {DEFAULT_URL}, and any key apart from it.")
    return address


def _segment(name: str) -> str:
    """A name as one step of a path. An empty one or `..` would address what lies above it."""
    if not name:
        raise ClientError("A project, an example's id or an entity type has an empty name.")
    return quote(name, safe="").replace(".", "%2E")


def _result(answer: dict[str, Any]) -> Result:
    """The service leaves out whatever is None, even where a result has no default for it."""
    for valued in (*answer["spans"], *answer["features"], *answer.get("withdrawn", ())):
        valued.setdefault("value", None)
    for match in answer.get("matches", ()):
        match["pieces"] = [{"example_id": None, "example": None} | piece for piece in match["pieces"]]
    return _RESULT.validate_python(answer)
