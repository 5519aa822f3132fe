"""An extractor that stands for a revision."""

from dataclasses import dataclass, replace

from reibun.extractor import Extractor
from reibun_app.serving.bases import Base
from reibun_app.serving.building import replay
from reibun_app.storage.edits import Edit


@dataclass(frozen=True, slots=True)
class Served:
    """An extractor, the revision that it stands for, and what it was made of."""

    extractor: Extractor
    base: Base
    revision: int
    edits: list[Edit]
    """Shared by all revisions of the base, and only ever added to."""
    edit_count: int = 0

    def edited(self, edits: list[Edit], revision: int) -> "Served":
        """The extractor is changed in place, and is no longer this revision's."""
        replay(self.extractor, edits)
        self.edits.extend(edits)
        return replace(self, revision=revision, edit_count=len(self.edits))

    def copied_to(self, extractor: Extractor, edit_count: int) -> "Served":
        """This revision in another extractor, which has the same base and so many of the edits."""
        replay(extractor, self.edits[edit_count : self.edit_count])
        return replace(self, extractor=extractor)
