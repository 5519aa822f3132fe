"""Databases that earlier versions wrote, each with what the API showed of it then. See `record.py`."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from reibun_app.storage import backup, schema
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate
from tests.app.harness import PROJECT, extract, intents_in, serving, values_in
from tests.operations.record import RECORDS

VERSIONS = sorted(path.stem for path in RECORDS.glob("*.sql"))


def load(version, path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript((RECORDS / f"{version}.sql").read_text(encoding="utf-8"))
        # Otherwise the inbox would rightly forget it.
        connection.execute("UPDATE inbox SET last_seen = ?", [f"{datetime.now(UTC):%F %T.%f}"])
    return path


def as_far_as(recorded, found):
    """`found`, without the fields that later versions have added."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        kept = {name: as_far_as(recorded[name], found[name]) for name in recorded if name in found}
        return kept | {name: recorded[name] for name in recorded.keys() & {"last_seen"}}
    if isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        return list(map(as_far_as, recorded, found))
    return found


def rows_of(database):
    with database.reading() as connection:
        return {
            table.name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for table in schema.metadata.sorted_tables
            if table.name not in schema.DERIVED
        }


@pytest.mark.parametrize("version", VERSIONS)
def test_a_recorded_database_opens_whole(version, db_url, sqlite_url):
    load(version, sqlite_url)
    if db_url != sqlite_url:
        with closing(Database(sqlite_url)) as source, closing(Database(db_url)) as target:
            backup.move(source, target)
    recorded = json.loads((RECORDS / f"{version}.json").read_bytes())
    with serving(db_url) as client:
        assert client.get("/projects").status_code == 401
        client.headers["Authorization"] = f"Bearer {recorded['key']}"
        for path, response in recorded["responses"].items():
            assert as_far_as(response, client.get(path).json()) == response, path
        assert values_in(extract(client, "fly to nyc")) == [("destination", "New York")]
        assert intents_in(extract(client, "会議室を予約してください", project="ja")) == ["reserve"]
        assert "draft" not in intents_in(extract(client, "not live yet"))
        # An example's id must still follow from its text.
        again = client.post(f"{PROJECT}/examples", json={"text": "Fly to Paris", "intents": ["travel"]})
        assert again.status_code == 200


def test_every_row_of_every_table_survives_a_backup_and_a_restore(db_url, tmp_path):
    if db_url.startswith("postgresql"):
        db_url = db_url.replace("options=", "options=-ctimezone%3DAsia/Tokyo+")
    path = load(VERSIONS[-1], tmp_path / "recorded.db")
    with closing(Database(str(path))) as first, closing(Database(db_url)) as second:
        migrate(first)
        rows = rows_of(first)
        assert all(rows.values()), "A new table needs a new record: run `python -m tests.operations.record`."
        rows["workers"] = []
        backup.restore(path, second)
        backup.back_up(second, tmp_path / "backup")
    with closing(Database(str(tmp_path / "third.db"))) as third:
        backup.restore(tmp_path / "backup", third)
        assert rows_of(third) == rows
