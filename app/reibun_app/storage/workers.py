"""Which of the processes that run jobs are alive."""

import time

import sqlalchemy as sa

from reibun_app.storage.database import upsert
from reibun_app.storage.schema import workers


def keep_alive(connection: sa.Connection, worker_id: str, seconds: float) -> None:
    now = _now(connection)
    lease = {"alive_until": now + seconds}
    insert = upsert(connection, workers).values(id=worker_id, **lease)
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=lease))
    silent = sa.select(workers.c.id).where(workers.c.alive_until < now).with_for_update(skip_locked=True)
    connection.execute(workers.delete().where(workers.c.id.in_(silent)))


def retire(connection: sa.Connection, worker_id: str) -> None:
    """Let the others take over at once, without waiting for its silence."""
    connection.execute(workers.delete().where(workers.c.id == worker_id))


def alive(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(workers.c.id).where(workers.c.alive_until >= _now(connection))))


def _now(connection: sa.Connection) -> float:
    """One clock for all: workers on Postgres may be on machines that disagree."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.execute(sa.select(sa.extract("epoch", sa.func.now()))).scalar_one())
