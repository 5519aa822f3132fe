"""Removing texts for good: from every revision, and from all that was made of them."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from reibun_app.errors import NotFoundError
from reibun_app.storage import bases, corpora, jobs, projects, schema
from reibun_app.storage.examples import has_tag, searchable
from reibun_app.storage.schema import example_tags, examples
from reibun_app.storage.versions import Condition, Draft, chunks

_Row = sa.Row[*tuple[Any, ...]]


def erase_example(draft: Draft, example_id: str) -> None:
    """With every version of every example that has its words."""
    rows = _versions(draft, examples.c.key == example_id)
    if not rows:
        raise NotFoundError(f"No revision has an example {example_id!r}.")
    _erase(draft, _versions(draft, examples.c.words == rows[0].words))


def erase_job(draft: Draft, job_id: str) -> None:
    """With the examples that it labelled."""
    _erase(draft, _versions(draft, has_tag("job", example_tags.c.name == job_id)))
    jobs.delete(draft.connection, job_id)


def erase_corpus(draft: Draft, name: str) -> None:
    """With the jobs on it, and the examples that any job made of its utterances."""
    corpus = corpora.get(draft, name)
    for job in jobs.of_project(draft):
        if job.options.get("corpus") == name:
            erase_job(draft, job.id)
    labelled = _versions(draft, has_tag("job"))
    utterances = corpora.utterances(draft.connection, corpus.id, 0, corpus.size) if labelled else ()
    said = {row.words for row in labelled}.intersection(searchable(each.text) for each in utterances)
    _erase(draft, [row for row in labelled if row.words in said])
    corpora.remove(draft, name)


def _versions(draft: Draft, condition: Condition) -> Sequence[_Row]:
    query = sa.select(examples.c.id, examples.c.words, examples.c.added)
    return draft.connection.execute(query.where(examples.c.project_id == draft.project_id, condition)).all()


def _erase(draft: Draft, rows: Sequence[_Row]) -> None:
    if not rows:
        return
    for some in chunks(rows):
        draft.connection.execute(examples.delete().where(examples.c.id.in_([row.id for row in some])))
        for table in (schema.inbox, schema.test_examples):
            has_words = table.c.words.in_([row.words for row in some])
            draft.connection.execute(table.delete().where(table.c.project_id == draft.project_id, has_words))
    first = min(row.added for row in rows)
    for job in jobs.of_project(draft):
        if job.kind != "bootstrap" and job.revision >= first:
            jobs.delete(draft.connection, job.id)
    bases.erase(draft)
    # Every process builds anew, so that no base in memory holds the texts either.
    draft.rows_written += len(rows)
    draft.rebase = True
    projects.renew_pin(draft)
