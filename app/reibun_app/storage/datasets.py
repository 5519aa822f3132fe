"""A project's content as a whole, on its way in or out."""

from collections.abc import Collection, Sequence

from reibun.dataset import KIND_NAMES, DataKind, Dataset
from reibun.examples import Example
from reibun_app.storage import entities, examples, projects, thesaurus
from reibun_app.storage.versions import Changes, Draft, Snapshot


def load(
    snapshot: Snapshot, kinds: Collection[DataKind] = tuple(KIND_NAMES), *, lazily: bool = False
) -> Dataset:
    """`lazily` is for one pass over the examples, which then needn't all be objects at once."""
    settings = projects.load_settings(snapshot)
    stored: Sequence[Example] = []
    if "examples" in kinds:
        stored = examples.Unparsed(snapshot) if lazily else list(examples.stream(snapshot))
    return Dataset(
        examples=stored,
        entities=entities.load(snapshot) if "entities" in kinds else {},
        thesaurus=thesaurus.load(snapshot) if "thesaurus" in kinds else None,
        settings=settings if "settings" in kinds else None,
        language=settings.language,
    )


def save(draft: Draft, dataset: Dataset, *, replace: bool = False) -> dict[DataKind, Changes]:
    """Add a dataset to a project or, with `replace`, put it in place of the kinds of data that it holds."""
    draft.rebase = True
    changes: dict[DataKind, Changes] = {}
    if "examples" in dataset.kinds:
        changes["examples"] = examples.save(draft, dataset.examples, replace=replace)
    if "entities" in dataset.kinds:
        changes["entities"] = (entities.replace_all if replace else entities.merge)(draft, dataset.entities)
    if "thesaurus" in dataset.kinds and replace:
        changes["thesaurus"] = thesaurus.put(draft, dataset.thesaurus)
    elif dataset.thesaurus is not None:
        changes["thesaurus"] = thesaurus.edit(draft, dataset.thesaurus.rows())
    if dataset.settings is not None:
        changes["settings"] = projects.change_settings(draft, dataset.settings, replace=replace)
    return changes
