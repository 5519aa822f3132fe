"""Bounds the memory that uploads take. Once read, a file takes many times its size."""

import os
import threading
import traceback
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from reibun.bulk import in_bulk
from reibun_app.config import MEBIBYTE, Config, variable
from reibun_app.errors import TooLargeError, TooManyError

_RETRY_AFTER = 5


class Uploads:
    """A few are let in, and wait in the temporary folder. One large and one small are read at a time.

    Threads share an interpreter, so reading more at once would end none of them sooner.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self._count = 0
        self._large, self._small = threading.Lock(), threading.Lock()

    @contextmanager
    def admitting(self) -> Iterator[None]:
        """Before any of the body is received, and only on the event loop."""
        if self._count >= self._config.max_uploads:
            raise TooManyError(
                f"This worker takes {self._count} uploads at once, and has that many. "
                f"Try again in a moment, or raise {variable('max_uploads')}.",
                retry_after=_RETRY_AFTER,
            )
        self._count += 1
        try:
            yield
        finally:
            self._count -= 1

    @contextmanager
    def turn_of(self, file: BinaryIO) -> Iterator[None]:
        """Wait until a file may be read. An archive's size says little, so it counts as large."""
        file.seek(0)
        is_archive = file.read(2) == b"PK"
        is_large = is_archive or file.seek(0, os.SEEK_END) > self._config.max_body_mb * MEBIBYTE
        with self._large if is_large else self._small, in_bulk(), _letting_go():
            if is_archive:
                self._check_unpacked(file)
            file.seek(0)
            yield

    def _check_unpacked(self, file: BinaryIO) -> None:
        size = 0
        # The file's reader says what is wrong with a damaged one.
        with (
            suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError),
            zipfile.ZipFile(file) as archive,
        ):
            size = sum(entry.file_size for entry in archive.infolist())
        if size > self._config.max_upload_mb * MEBIBYTE:
            raise TooLargeError(
                f"Unpacked, the file is larger than {self._config.max_upload_mb} MiB. "
                f"Send it in parts, or raise {variable('max_upload_mb')}."
            )


@contextmanager
def _letting_go() -> Iterator[None]:
    """An error's frames would keep what was read, and the collector would stop all requests to walk it."""
    try:
        yield
    except Exception as error:
        traceback.clear_frames(error.__traceback__)
        if isinstance(error, MemoryError):
            raise TooLargeError("The server has too little memory for this file. Send it in parts.") from None
        raise
