"""The inbox of declined and unsure utterances."""

from datetime import UTC, datetime, timedelta

from reibun_app.storage import schema
from tests.app.harness import PROJECT, eventually, extract, intents_in, refusal, serving

INBOX = f"{PROJECT}/inbox"


def groups(client, count):
    """Once the inbox has heard so many utterances."""

    def look():
        found = client.get(INBOX).raise_for_status().json()["items"]
        return sum(group["count"] for group in found) >= count and [group["items"] for group in found]

    return eventually(look)


def stored(database):
    with database.reading() as connection:
        return [row.words for row in connection.execute(schema.inbox.select())]


def test_unsure_utterances_are_grouped_and_become_examples(flights):
    extract(flights, "said while it was off")
    assert flights.put(f"{INBOX}/settings", json={"enabled": True, "unsure_below": 1}).json()["max_items"]
    for ignored in ({"explain": True}, {"draft": True}):
        extract(flights, "an editor tries this", **ignored)
    texts = ["fly to paris", "", "a\0b", "cancel my order", "Cancel my order", "order cancel please"]
    flights.post("/extract/batch", json={"items": [{"text": text} for text in texts]})
    flights.post("/model/parse", json={"text": "i want to fly to lima"})
    (common, rare), (flight,) = groups(flights, 4)
    assert [(each["text"], each["count"]) for each in (common, rare, flight)] == [
        ("Cancel my order", 2),
        ("order cancel please", 1),
        ("i want to fly to lima", 1),
    ]

    refusal(flights.post(f"{INBOX}/{common['id']}/example", json={"spans": [{"start": 0}]}), 422)
    flights.post(f"{INBOX}/{common['id']}/example", json={"intents": ["cancel"], "spans": []})
    assert intents_in(extract(flights, "cancel my order")) == ["cancel"]
    confirmed = flights.post(f"{INBOX}/{flight['id']}/example").json()
    assert flights.get(f"{PROJECT}/examples/{confirmed['id']}").json()["spans"] == [
        {"start": 17, "end": 21, "label": "destination", "entity": "city"}
    ]
    assert flights.post(f"{INBOX}/dismiss", json={"ids": [rare["id"], flight["id"]]}).json()["dismissed"] == 1
    assert flights.get(INBOX).json()["total"] == 0


def test_the_inbox_keeps_no_more_and_no_longer_than_it_may(client, database, db_url):
    client.put(f"{INBOX}/settings", json={"enabled": True, "max_items": 2})
    for text in ("one", "two", "three"):
        extract(client, text)
        eventually(lambda: text in stored(database))  # noqa: B023
    assert sorted(stored(database)) == ["three", "two"]
    assert groups(client, 2)[0][0]["reason"] == "declined"

    with database.writing() as connection:
        aged = schema.inbox.update().where(schema.inbox.c.words == "two")
        connection.execute(aged.values(last_seen=datetime.now(UTC) - timedelta(days=15)))
    assert client.get(INBOX).json()["total"] == 1
    with serving(db_url):
        eventually(lambda: stored(database) == ["three"])
    client.put(f"{INBOX}/settings", json={"enabled": False})
    assert stored(database) == []
