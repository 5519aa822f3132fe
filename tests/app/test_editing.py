"""Projects, examples, entity lists and the thesaurus, through HTTP."""

from tests.app.harness import FLIGHTS, PROJECT, extract, intents_in, refusal, stored_texts, upload, values_in
from tests.markup import example

EXAMPLES, ENTITIES, THESAURUS = (f"{PROJECT}/{kind}" for kind in ("examples", "entities", "thesaurus"))


def test_a_project_is_created_changed_and_deleted(client):
    assert client.put("/projects/shop", json={"language": "de"}).status_code == 201
    changed = client.put("/projects/shop", json={"deletion": 2})
    assert (changed.status_code, changed.json()["language"], changed.json()["deletion"]) == (200, "de", 2)
    assert [item["name"] for item in client.get("/projects").json()["items"]] == ["default", "shop"]
    client.delete("/projects/shop").raise_for_status()
    assert "PUT /projects/shop" in refusal(client.get("/projects/shop"), 404)
    refusal(client.post("/extract", json={"text": "hi", "project": "shop"}), 404)


def test_a_name_that_is_used_again_starts_empty_at_a_later_revision(client):
    client.put("/projects/shop")
    before = upload(client, FLIGHTS, project="/projects/shop").json()["revision"]
    client.delete("/projects/shop")
    again = client.put("/projects/shop")
    assert (again.status_code, again.json()["counts"]["examples"]) == (201, 0)
    assert again.json()["revision"] > before
    assert extract(client, "fly to paris", project="shop")["intents"] == []


def test_projects_share_nothing_and_the_default_one_always_exists(flights):
    flights.put("/projects/shop")
    upload(flights, [example("buy milk", "buy")], project="/projects/shop", mode="replace")
    assert len(stored_texts(flights)) == len(FLIGHTS)
    flights.delete(PROJECT).raise_for_status()
    assert extract(flights, "fly to paris")["intents"] == []
    assert stored_texts(flights, "/projects/shop") == ["buy milk"]


def test_a_setting_changes_the_next_answer(flights):
    flights.put(PROJECT, json={"method": "sentence", "threshold": 100})
    assert intents_in(extract(flights, "well will it rain in oslo then")) == ["weather"]
    flights.put(PROJECT, json={"threshold": 0})
    assert intents_in(extract(flights, "well will it rain in oslo then")) == []


def test_an_example_shows_in_the_next_request_when_added_changed_and_deleted(flights):
    added = flights.post(EXAMPLES, json=example("turn on the light", "light_on"))
    assert added.status_code == 201
    result = extract(flights, "turn on the light")
    assert (intents_in(result), result["revision"]) == (["light_on"], added.json()["revision"])
    address = f"{EXAMPLES}/{added.json()['id']}"
    flights.put(address, json=flights.get(address).json() | {"intents": ["lamp"]}).raise_for_status()
    assert intents_in(extract(flights, "turn on the light")) == ["lamp"]
    flights.delete(address).raise_for_status()
    assert "lamp" not in intents_in(extract(flights, "turn on the light"))
    refusal(flights.get(address), 404)


def test_an_example_comes_back_as_it_was_saved(client):
    span = {
        "start": 2,
        "end": 6,
        "label": "time",
        "value": "1400",
        "features": [{"label": "f", "value": 1.5}],
    }
    given = {"text": "😀 二時から", "intents": [], "spans": [span], "metadata": {"z": [None, "\0", 10**30]}}
    saved = client.post(EXAMPLES, json=given).json()
    assert client.get(EXAMPLES).json()["items"] == [{"id": saved["id"], **given}]


def test_saving_the_same_words_again_replaces_the_example(flights):
    assert flights.post(EXAMPLES, json=example("Fly to  PARIS", "other")).status_code == 200
    assert flights.get(EXAMPLES).json()["total"] == len(FLIGHTS)


def test_rewording_an_example_never_overwrites_another(flights):
    first = flights.get(EXAMPLES).json()["items"][0]["id"]
    refusal(flights.put(f"{EXAMPLES}/{first}", json=example("will it rain in oslo")), 409)
    assert flights.put(f"{EXAMPLES}/{first}", json=example("go to paris")).json()["id"] != first
    assert stored_texts(flights) == [*(one["text"] for one in FLIGHTS[1:]), "go to paris"]


def test_examples_are_paged_and_filtered(flights):
    page = flights.get(EXAMPLES, params={"intent": "weather", "offset": 1, "limit": 1}).json()
    assert (page["total"], [item["text"] for item in page["items"]]) == (3, ["will it rain in oslo"])
    assert stored_texts(flights, label="destination", q="PARI") == ["fly to paris"]


def test_search_takes_wildcards_as_text_and_ignores_case_and_width(client):
    texts = ["50% off", "50 times off", "a_b", "a x b", "c\\d/e", "ÉCOLE", "会議室を予約"]
    upload(client, [{"text": text} for text in texts])
    found = {
        "%": "50% off",
        "a_b": "a_b",
        "\\": "c\\d/e",
        "/": "c\\d/e",
        "éｃo": "ÉCOLE",
        "議室": "会議室を予約",
    }
    assert {q: stored_texts(client, q=q) for q in found} == {q: [text] for q, text in found.items()}


def test_list_entries_show_in_the_next_request(flights):
    flights.put(f"{ENTITIES}/city", json={"New York": ["nyc"], "Oslo": []}).raise_for_status()
    assert values_in(extract(flights, "fly to nyc")) == [("destination", "New York")]
    edited = flights.patch(f"{ENTITIES}/city", json={"values": {"NYC": []}, "remove": ["New York"]})
    assert edited.json()["changes"] == {"added": 1, "changed": 0, "removed": 1, "unchanged": 0}
    assert values_in(extract(flights, "fly to nyc")) == [("destination", "NYC")]
    assert flights.get(ENTITIES).json() == {"city": {"NYC": [], "Oslo": []}}
    flights.delete(f"{ENTITIES}/city").raise_for_status()
    assert ("destination", "NYC") not in values_in(extract(flights, "fly to nyc"))
    refusal(flights.patch(f"{ENTITIES}/city", json={}), 404)


def test_entity_types_keep_their_options_and_odd_names(client):
    lists = {"wit/code": {"closed": True, "patterns": ["[a-z]\\d+"]}, "長": {"😀" * 500: ["x"]}, "none": {}}
    client.put(ENTITIES, json={"old": ["gone"]})
    client.put(ENTITIES, json=lists).raise_for_status()
    assert client.get(ENTITIES).json() == lists
    assert client.get(f"{ENTITIES}/wit/code").json() == lists["wit/code"]


def test_a_thesaurus_word_shows_in_the_next_request(client):
    upload(client, [example("some tea", "drink"), example("some rice", "eat")])
    client.put(THESAURUS, json={"drink": ["tea", "zorp"], "food": ["rice"]}).raise_for_status()
    assert intents_in(extract(client, "some zorp", method="sentence")) == ["drink"]
    move = {"remove": [{"path": ["drink"], "word": "Zorp"}], "add": [{"path": ["food"], "word": "zorp"}]}
    client.patch(THESAURUS, json=move).raise_for_status()
    assert intents_in(extract(client, "some zorp", method="sentence")) == ["eat"]


def test_the_thesaurus_keeps_its_order_and_its_emptied_categories(client):
    def node(name, words=(), children=()):
        return {"name": name, "words": list(words), "children": list(children)}

    client.put(THESAURUS, json={"a": {"b": ["x"]}, "c": ["y", "z"]})
    client.put(THESAURUS, json={"c": ["z", "y"], "a": {"b": ["x"]}})
    client.patch(THESAURUS, json={"remove": [{"path": ["a", "b"]}]})
    assert client.get(THESAURUS).json() == [node("c", ["z", "y"]), node("a")]
    client.delete(THESAURUS)
    assert client.get(THESAURUS).json() == []
