"""Zips and folders, as lists of files in memory. Nothing is ever unpacked onto a disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from reibun.errors import InvalidDataError

MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 512 << 20
MAX_GROWTH = 200
"""How many times its own size a zip may unpack to, once it passes 16 MB."""

_READ_SUFFIXES = (".json", ".jsonl", ".yml", ".yaml", ".csv", ".tsv", ".txt", ".md", ".ttl", ".in", ".out")
_FOREIGN_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "venv")


def unzipped(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            _check_size(len(entries), sum(entry.file_size for entry in entries), len(data))
            files: dict[str, bytes] = {}
            for entry in entries:
                name = entry.filename.replace("\\", "/")
                if name in files:
                    raise InvalidDataError(f"The zip holds {name!r:.100} twice. Pack it again.")
                if not name.endswith("/") and not any(map(_is_hidden, PurePosixPath(name).parts)):
                    files[name] = _unpack(archive, entry)
            return files
    except InvalidDataError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise InvalidDataError("The file is not a whole zip. Pack or download it again.") from None


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    """The same files give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)
    return out.getvalue()


def folder_files(folder: Path) -> dict[str, bytes]:
    """The files under a folder that could hold language data."""
    paths = list(_walk(folder))
    size = sum(path.stat().st_size for path in paths)
    _check_size(len(paths), size, size)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unpacked_limit(packed: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(16 << 20, MAX_GROWTH * packed))


def _walk(folder: Path) -> Iterator[Path]:
    # Links are not followed: a folder from someone else could point anywhere.
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name):
            continue
        if path.is_symlink() and (path.is_dir() or _is_data(path)):
            raise InvalidDataError(f"{path} is a link, which is not followed. Put a copy in its place.")
        if path.is_dir():
            yield from _walk(path)
        elif path.is_file() and _is_data(path):
            yield path


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in _READ_SUFFIXES or path.name == "label"


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..", ".rels")) or name in _FOREIGN_FOLDERS


def _check_size(count: int, unpacked: int, packed: int) -> None:
    if count > MAX_FILES:
        raise InvalidDataError(f"There are {count:,} files, and the limit is {MAX_FILES:,}. Leave some out.")
    limit = unpacked_limit(packed)
    if unpacked > limit:
        raise InvalidDataError(
            f"The files come to {unpacked >> 20:,} MB, and the limit is {limit >> 20:,} MB. "
            "Give them one at a time, unpacked."
        )


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise InvalidDataError("The zip has a password. Pack it again without one.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidDataError(
            "The zip has an unusual compression. Pack it again with the usual one, Deflate."
        )
    with archive.open(entry) as file:
        # Without a size, far more could be inflated than the entry admits to.
        return file.read(entry.file_size + 1)
