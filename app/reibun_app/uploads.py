"""Bounds the memory that uploads take. Once read, a file takes many times its size."""

import os
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from reibun_app.config import MEBIBYTE, Config, variable
from reibun_app.errors import TooManyError
from reibun_app.memory import bulk_work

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
        size = file.seek(0, os.SEEK_END)
        is_large = size > self._config.max_body_mb * MEBIBYTE or zipfile.is_zipfile(file)
        file.seek(0)
        with self._large if is_large else self._small, bulk_work():
            yield
