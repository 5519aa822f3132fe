"""Tells the examples that a job labelled from those of people.

The mark is in an example's `metadata`, so it survives an export and an import. It holds a checksum of the
annotation, so an example that somebody has corrected, by any route, is theirs from then on.
"""

import re

from reibun.examples import Example, annotation_of
from reibun_app.storage.versions import key_of

_MARK = "machine_labelled"
_JOB_ID = re.compile(r"[0-9a-f]{1,64}")


def marked(example: Example, job_id: str) -> Example:
    mark = {"job": job_id, "checksum": _checksum(example)}
    return example.model_copy(update={"metadata": example.metadata | {_MARK: mark}})


def unmarked(example: Example) -> Example:
    if _job_in_mark(example) is None:
        return example
    metadata = {key: value for key, value in example.metadata.items() if key != _MARK}
    return example.model_copy(update={"metadata": metadata})


def _job_in_mark(example: Example) -> str | None:
    match example.metadata.get(_MARK):
        case {"job": str(job_id), "checksum": str()} if _JOB_ID.fullmatch(job_id):
            return job_id
    return None


def labelling_job(example: Example) -> str | None:
    """The job that labelled an example, or None if it is a person's."""
    job_id = _job_in_mark(example)
    is_intact = job_id and example.metadata[_MARK] == {"job": job_id, "checksum": _checksum(example)}
    return job_id if is_intact else None


def _checksum(example: Example) -> str:
    return key_of(example.id, annotation_of(example))[:12]
