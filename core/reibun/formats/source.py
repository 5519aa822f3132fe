"""A file's bytes, and the ways in which readers look at them."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import jiter

from reibun.errors import Fault, InvalidDataError
from reibun.formats.bundles import unzipped

DEFAULT_ENCODING = "utf-8-sig"


@dataclass
class Source:
    """One file. Its name is only a hint at its format, and is never opened."""

    data: bytes
    name: str = ""
    encoding: str = DEFAULT_ENCODING
    folder: dict[str, bytes] | None = None
    """The files by path, where this is a folder."""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_bundle(self) -> bool:
        """Whether this is a folder or a zip."""
        return self.folder is not None or self.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @cached_property
    def members(self) -> list["Source"]:
        """The files of a folder or a zip, named from the deepest folder that holds them all."""
        files = unzipped(self.data) if self.folder is None else self.folder
        layers = zip(*(name.split("/")[:-1] for name in files), strict=False)
        depth = len(list(takewhile(lambda names: len(set(names)) == 1, layers)))
        return [Source(files[name], name.split("/", depth)[-1], self.encoding) for name in sorted(files)]

    @cached_property
    def text(self) -> str:
        if self.is_bundle:
            raise InvalidDataError("This is a zip or a folder, and the format is one of single text files.")
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InvalidDataError("This is an old .xls file, or has a password. Save it as .xlsx or CSV.")
        advice = (
            "Save it as UTF-8, or name its encoding with the option `encoding`, such as cp1252 or utf-16."
        )
        try:
            text = self.data.decode(_checked_encoding(self.encoding))
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            fault = Fault(f"The file is not {self.encoding.removesuffix('-sig')} text. {advice}", line)
            raise InvalidDataError([fault]) from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise InvalidDataError([Fault(f"The file holds NUL, so it is not plain text. {advice}", line)])
        text = text.removeprefix("\ufeff")
        if text.lstrip().startswith("```"):
            raise InvalidDataError("The file starts with a Markdown code fence. Remove the lines with ```.")
        return text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number. Unlike `splitlines`, this doesn't break at U+2028 and its kin."""
        for number, line in enumerate(io.StringIO(self.text, newline=None), 1):
            yield number, line.removesuffix("\n")

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines() if line.strip())

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text)


def _checked_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        # These codecs are not for files. They are slow, or make halves of surrogate pairs.
        if not re.search("escape|punycode|idna|utf-7", codecs.lookup(name).name):
            "a".encode(name)
            return name
    raise InvalidDataError(f"{name!r} is no encoding of text files. Try utf-8, cp1252 or cp932.")


def parse_json(text: str, line: int | None = None) -> Any:
    """Strict JSON. A repeated key is a fault, since one of its values would be lost."""
    try:
        return jiter.from_json(text.encode(), allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError as error:
        cause = str(error) if line is None else str(error).replace("line 1 column", "column")
        if place := re.search(r"line (\d+) column (\d+)$", str(error)):
            faulty, column = text.split("\n")[int(place[1]) - 1].encode(), int(place[2])
            cause += f", near {faulty[max(column - 20, 0) : column + 20].decode(errors='ignore').strip()!r}"
        raise InvalidDataError([Fault(f"This is not valid JSON: {cause}. Correct it.", line)]) from None


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def json_file(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()
