"""Field types that examples, entity lists and requests share."""

import unicodedata
import zoneinfo
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from reibun.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH


def storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text can't hold the NUL character. Remove it.")
    return text


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", storable(name))


def _known_timezone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is no time zone. Use an IANA name, such as 'Asia/Tokyo'.") from None
    return name


Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH),
    AfterValidator(_composed),
]
Timezone = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH), AfterValidator(_known_timezone)]
Method = Literal["fragment", "sentence", "continuous", "segmented"]
