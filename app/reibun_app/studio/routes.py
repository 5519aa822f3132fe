"""Serves the studio's files. They hold no data, so `/` and all under `/studio/` need no key."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from reibun_app.errors import NotFoundError

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).with_name("static")
# Not left to `mimetypes`, which on Windows may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {
    path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    # Modules of two versions must not meet after an upgrade.
    "Cache-Control": "no-cache",
}


@router.get("/")
async def studio_page() -> Response:
    return await studio_file("index.html")


@router.get("/studio/{name:path}")
async def studio_file(name: str) -> Response:
    if name not in _FILES:
        raise NotFoundError("The studio has no such file.")
    path = _FILES[name]
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=_HEADERS)
