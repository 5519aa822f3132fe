"""The files of a project, and beside them the record of what was last pushed or pulled."""

import hashlib
import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from reibun import formats
from reibun.dataset import DataKind, Dataset
from reibun.errors import InvalidDataError
from reibun.formats.bundles import unzipped, zipped
from reibun_app.sync.items import Digests, Items, Key, dataset_of

FILES: dict[DataKind, str] = {
    "examples": "examples.jsonl",
    "entities": "entities.json",
    "thesaurus": "thesaurus.json",
    "settings": "settings.json",
}
PRIVATE = ".reibun"
BACKUP = f"{PRIVATE}/before-pull"

_RECORD = TypeAdapter(tuple[int, list[tuple[Key, str]]])


def files_of(items: Items, kinds: Collection[DataKind]) -> dict[str, bytes]:
    files = unzipped(formats.write(dataset_of(items), "archive"))
    return {name: files[name] for kind, name in FILES.items() if kind in kinds}


def check_layout(folder: Path) -> None:
    for name in FILES.values():
        if (table := (folder / name).with_suffix(".csv")).exists():
            raise InvalidDataError(
                f"A pull writes {name}, and {table} would add to it. Pull into another folder."
            )


def read_own_files(folder: Path) -> Dataset:
    files = {name: (folder / name).read_bytes() for name in FILES.values() if (folder / name).exists()}
    return formats.read(zipped(files, compress=False), format="archive") if files else Dataset()


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Keep a copy of each file that is replaced, and never leave one half written."""
    for name, data in files.items():
        if (folder / name).exists():
            (_private(folder).parent / BACKUP).mkdir(exist_ok=True)
            shutil.copyfile(folder / name, folder / BACKUP / name)
        _replace(folder, folder / name, data)


class Record:
    """The items that the files and one project last agreed on, which tells whose change a difference is."""

    def __init__(self, path: Path, url: str, project: str) -> None:
        self._folder = path.parent if path.is_file() else path
        pair = json.dumps([url, project, path.name if path.is_file() else ""])
        self._file = self._folder / PRIVATE / f"{hashlib.sha256(pair.encode()).hexdigest()[:16]}.json"

    def load(self, revision: int, stored: Items) -> Digests:
        """Nothing if the project was emptied or went back in time, since its losses are no one's edits."""
        with suppress(FileNotFoundError, ValueError):
            seen, digests = _RECORD.validate_json(self._file.read_bytes())
            if seen <= revision and any(key.kind != "settings" for key in stored):
                return dict(digests)
        return {}

    def save(self, revision: int, digests: Digests) -> None:
        _replace(self._folder, self._file, _RECORD.dump_json((revision, list(digests.items()))))


def _private(folder: Path) -> Path:
    private = folder / PRIVATE
    private.mkdir(parents=True, exist_ok=True)
    (private / ".gitignore").write_bytes(b"*\n")
    return private


def _replace(folder: Path, path: Path, data: bytes) -> None:
    draft = _private(folder) / f"{path.name}.new"
    draft.write_bytes(data)
    draft.replace(path)
