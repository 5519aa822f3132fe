"""Writes an extractor's state to a file, and reads it back without redoing the work of a build.

The file has a signature, a digest of the code that wrote it, and then parts, each with its size and checksum:
the number of arrays, a pickle of the state, and the arrays.
"""

import functools
import hashlib
import importlib.metadata
import io
import os
import pickle
import struct
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import re2
from numpy.typing import NDArray

from reibun.bulk import in_bulk
from reibun.distance import WordDistance
from reibun.encoder import Encoder
from reibun.entities import compiled
from reibun.errors import StaleBaseError
from reibun.fragment.likeness import reference_for
from reibun.lexicon import lexicon_for
from reibun.settings import Settings
from reibun.speech import cue_finder_for
from reibun.values.languages import language_for

File = str | os.PathLike[str] | IO[bytes]

_SIGNATURE = b"Reibun base\n"
_FRAME = struct.Struct("<qqI")
"""A part's size, the same inverted, and the part's checksum."""
_LIBRARIES = ("numpy", "pydantic", "regex", "tokenizers", "wordfreq", "wordllama")
_PROBE = "Two encoders that agree on this sentence are the same."

_SHARED: dict[str, Callable[[str], object]] = {
    "lexicon": lexicon_for,
    "cues": cue_finder_for,
    "reference": reference_for,
    "language": language_for,
    "pattern": compiled,
}
"""What projects have in common, and a file only names."""

_NOT_DATA = {"bootstrap", "encoder", "evaluation", "extractor", "formats", "jit", "lexicon", "saving"}
"""The parts of the package whose classes open files or take code. A file may name those of all others."""
_CONTAINERS = {
    "array": ("array", "_array_reconstructor"),
    "builtins": ("dict", "int", "list", "range", "set"),
    "collections": ("Counter", "defaultdict"),
    "numpy": ("dtype", "ndarray"),
    "numpy._core.multiarray": ("_reconstruct", "scalar"),
    "numpy._core.numeric": ("_frombuffer",),
}


def save_state(state: object, file: File, settings: Settings, encoder: Encoder | None) -> None:
    """A path is replaced in one step, so that no reader sees half a file."""
    if isinstance(file, str | os.PathLike):
        with tempfile.TemporaryDirectory(prefix=".reibun-", dir=Path(file).parent) as folder:
            with Path(folder, "base").open("wb") as opened:
                save_state(state, opened, settings, encoder)
            Path(opened.name).replace(file)
        return
    pickled = _Yielding()
    arrays: list[pickle.PickleBuffer] = []
    _Pickler(pickled, arrays, settings, encoder).dump(state)
    count = memoryview(b"%d" % len(arrays))
    file.write(_SIGNATURE + _version())
    for part in (_mark_of(encoder).data.cast("B"), count, pickled.getbuffer(), *(a.raw() for a in arrays)):
        file.write(_FRAME.pack(len(part), ~len(part), zlib.crc32(part)))
        file.write(part)


def load_state(file: File, encoder: Encoder | None) -> Any:
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            return load_state(opened, encoder)
    if file.read(len(_SIGNATURE)) != _SIGNATURE:
        raise StaleBaseError("was not written by `Extractor.save`")
    if file.read(len(_version())) != _version():
        raise StaleBaseError("was written by another version of Reibun or of its libraries")
    saved, own = _read_part(file).view(np.float32), _mark_of(encoder)
    if len(saved) != len(own) or not np.allclose(saved, own, atol=1e-3):
        raise StaleBaseError("was written with another choice of encoder")
    count = int(_read_part(file).tobytes())
    pickled = _Yielding(_read_part(file).data)
    unpickler = _Unpickler(pickled, [_read_part(file) for _ in range(count)], encoder)
    with in_bulk():
        return unpickler.load()


def _read_part(file: IO[bytes]) -> NDArray[np.uint8]:
    size, inverted, checksum = _FRAME.unpack(file.read(_FRAME.size).ljust(_FRAME.size, b"\0"))
    part, done = np.empty(size if size == ~inverted else 0, np.uint8), 0
    while chunk := file.read(min(len(part) - done, 1 << 20)):
        part.data[done : done + len(chunk)] = chunk
        done += len(chunk)
    if done != ~inverted or done != size or zlib.crc32(part.data) != checksum:
        raise StaleBaseError("is damaged or cut short")
    return part


class _Yielding(io.BytesIO):
    """Pickling holds the GIL until it calls Python code. With these calls, other threads get their turns."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, data: Any, /) -> int:
        return super().write(data)


class _Pickler(pickle.Pickler):
    def __init__(
        self, file: IO[bytes], arrays: list[pickle.PickleBuffer], settings: Settings, encoder: Encoder | None
    ) -> None:
        super().__init__(file, 5, buffer_callback=arrays.append)
        names = [(name, settings.base_language) for name in ("lexicon", "cues", "reference", "language")]
        names += [("language", settings.language), ("encoder", "")]
        self._names = {id(_shared(*name, encoder)): name for name in names}

    def reducer_override(self, value: Any) -> Any:
        if name := self._names.get(id(value)):
            return _shared, name
        if isinstance(value, re2._Regexp):
            return _shared, ("pattern", value.pattern)
        if isinstance(value, WordDistance):
            return WordDistance, (value.thesaurus, value.settings)
        if callable(value) and value is not _shared and not _is_admitted(value):
            raise pickle.PicklingError(f"{value!r} is no data, and couldn't be loaded.")
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    """Makes data and nothing else, whatever a file asks for."""

    def __init__(self, file: IO[bytes], arrays: list[NDArray[np.uint8]], encoder: Encoder | None) -> None:
        super().__init__(file, buffers=arrays)
        self._encoder = encoder

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _shared.__name__):
            return lambda kind, argument: _shared(kind, argument, self._encoder)
        is_known = module in sys.modules or module in _CONTAINERS
        found = super().find_class(module, name) if is_known and name.isidentifier() else None
        if not _is_admitted(found):
            raise StaleBaseError(f"asks for {module}.{name}, which is no data")
        return found


def _shared(kind: str, argument: str, encoder: Encoder | None = None) -> object:
    return encoder if kind == "encoder" else _SHARED[kind](argument)


def _is_admitted(value: object) -> bool:
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", None)
    if module.startswith("reibun."):
        return isinstance(value, type) and module.split(".")[1] not in _NOT_DATA
    return name in _CONTAINERS.get(module, ())


def _mark_of(encoder: Encoder | None) -> NDArray[np.float32]:
    """An encoder is known by what it does, since a folder may move, or get another model."""
    return encoder.encode([_PROBE]).ravel() if encoder else np.zeros(1, np.float32)


def _source_digest() -> bytes:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".json", ".toml"):
            digest.update(path.read_bytes())
    return digest.digest()


# Now, while the files are still those that this process runs.
_SOURCE = _source_digest()


@functools.cache
def _version() -> bytes:
    versions = [sys.version_info[:2], sys.byteorder, *map(importlib.metadata.version, _LIBRARIES)]
    return hashlib.sha256(_SOURCE + repr(versions).encode()).digest()
