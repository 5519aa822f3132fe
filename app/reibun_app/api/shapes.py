"""Responses that several routes share."""

from pydantic import BaseModel, Field

from reibun_app.storage.versions import Changes


class Written(BaseModel):
    """A write that is on disk, and in effect in the process that took it."""

    revision: int = Field(description="Give it as `min_revision` to be sure of it anywhere.", examples=[12])


class Edited(Written):
    changes: Changes
