"""Parameters and responses that several routes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Response
from pydantic import BaseModel, Field

from reibun_app.storage.versions import Changes, Snapshot

_Item = TypeVar("_Item")

REVISION_HEADER = "Reibun-Revision"

_MAX_PAGE = 1000
_MAX_OFFSET = 2**31 - 1


class Page(BaseModel, Generic[_Item]):
    items: list[_Item]
    total: int = Field(description="How many were found, on all pages.")
    offset: int
    limit: int


@dataclass(frozen=True)
class _Paging:
    offset: Annotated[int, Query(ge=0, le=_MAX_OFFSET)] = 0
    limit: Annotated[int, Query(ge=0, le=_MAX_PAGE)] = 100

    def page(self, items: Sequence[_Item], total: int) -> Page[_Item]:
        return Page(items=list(items), total=total, offset=self.offset, limit=self.limit)

    def cut(self, everything: Sequence[_Item]) -> Page[_Item]:
        return self.page(everything[self.offset : self.offset + self.limit], len(everything))


Paging = Annotated[_Paging, Depends()]


Erase = Annotated[bool, Query(description="Remove the texts from every revision too, for good.")]


def tell_revision(response: Response, snapshot: Snapshot) -> None:
    """For the `if_revision` of a later write."""
    response.headers[REVISION_HEADER] = str(snapshot.revision)


class Written(BaseModel):
    """A write that is on disk, and in effect in the process that took it."""

    revision: int = Field(description="Give it as `min_revision` to be sure of it anywhere.", examples=[12])


class Edited(Written):
    changes: Changes
