"""The examples that a revision is tested on before it is published. They change no answer."""

from collections.abc import Sequence

import sqlalchemy as sa

from reibun.examples import Example
from reibun_app.storage.examples import searchable
from reibun_app.storage.schema import test_examples
from reibun_app.storage.versions import Snapshot, chunks, document_of

MAX_TESTS = 50_000


def load(project: Snapshot, offset: int = 0, limit: int = MAX_TESTS) -> list[Example]:
    query = sa.select(test_examples.c.document).where(test_examples.c.project_id == project.project_id)
    documents = project.connection.scalars(query.order_by(test_examples.c.number).offset(offset).limit(limit))
    return list(map(Example.model_validate_json, documents))


def count(project: Snapshot) -> int:
    query = sa.select(sa.func.count()).where(test_examples.c.project_id == project.project_id)
    return project.connection.execute(query).scalar_one()


def put(project: Snapshot, tests: Sequence[Example]) -> None:
    """In place of those that are stored. The project must be locked."""
    project.connection.execute(test_examples.delete().where(test_examples.c.project_id == project.project_id))
    rows = [
        {"number": number, "words": searchable(test.text), "document": document_of(test.to_dict())}
        for number, test in enumerate(tests)
    ]
    for some in chunks(rows):
        project.connection.execute(test_examples.insert().values(project_id=project.project_id), some)
