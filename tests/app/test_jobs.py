"""Jobs as a client sees them. One real worker on SQLite serves the module, and each test has a project."""

import json
import secrets
from pathlib import Path

import pytest

import reibun_app
from reibun import formats
from reibun.bootstrap import bootstrap
from reibun.evaluation import cross_validate
from reibun.extractor import Extractor
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    WORKER,
    Server,
    downloads,
    ended,
    refusal,
    serving,
    start_job,
    upload,
)
from tests.markup import example

DEMO = Path(reibun_app.__file__).parent / "demo" / "en"
TEXTS = [line.text for line in formats.read_corpus((DEMO / "corpus.txt").read_bytes())]
SEEDS = json.loads((DEMO / "seeds.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jobs")
    worker = Server(folder, (), {}, WORKER)
    try:
        with serving(str(folder / "reibun.db")) as client:
            worker.job_processes()
            yield client
    finally:
        worker.stop()
    assert "Traceback" not in worker.log


class Project:
    def __init__(self, client):
        self.client, self.name = client, secrets.token_hex(4)
        self.path = f"/projects/{self.name}"
        client.put(self.path)

    def run(self, kind="bootstrap", **fields):
        usual = {"utterances": TEXTS, "seeds": SEEDS} if kind == "bootstrap" else {}
        job = start_job(self.client, kind, project=self.name, **usual | fields)
        ended(self.client, job)
        return job

    def get(self, path, **params):
        return self.client.get(f"{self.path}/{path}", params=params).raise_for_status().json()

    def examples(self, **params):
        return self.get("examples", limit=1000, **params)["items"]

    def items(self, path, **params):
        return self.client.get(path, params={"limit": 1000, **params}).raise_for_status().json()["items"]

    def accept(self, job, **fields):
        return self.client.post(f"{job}/accept", json=fields).raise_for_status().json()


@pytest.fixture
def project(service):
    return Project(service)


def phrases_in(examples):
    return {one["text"][span["start"] : span["end"]].lower() for one in examples for span in one["spans"]}


def test_a_job_gives_what_the_library_gives_and_changes_nothing(service, project):
    texts = TEXTS * 4
    job, run = project.run(utterances=texts), bootstrap(texts, SEEDS)
    files, labelled = downloads(service, job), list(run.labelled())
    assert json.loads(files["entities.json"]) == run.report.entities
    assert list(map(json.loads, files["labelled.jsonl"].splitlines())) == labelled
    assert len(files["patterns.jsonl"].splitlines()) == len(run.report.patterns)
    assert project.items(f"{job}/labelled", offset=990, limit=20) == labelled[990:1010]
    rooms = [each.phrase for each in run.report.candidates if each.entity == "room"]
    assert [each["phrase"] for each in project.items(f"{job}/candidates", entity="room", offset=1)] == rooms[
        1:
    ]
    assert service.get(job).json()["progress"] == {"round": run.state.round, "candidates": run.state.sizes}
    assert service.get(project.path).json()["revision"] == 0


def test_accepted_examples_are_marked_and_go_together_but_those_of_people_stay(service, project):
    job = project.run()
    text = next(line["text"] for line in project.items(f"{job}/labelled") if line["spans"])
    service.post(f"{project.path}/examples", json={"text": text.upper(), "intents": ["mine"]})
    before = project.examples()
    rehearsed = project.accept(job, dry_run=True)
    assert project.examples() == before

    accepted = project.accept(job)
    assert (accepted["skipped"], accepted["examples"]) == (1, rehearsed["examples"])
    assert project.examples(machine_labelled=False) == before
    stored = project.examples(job=job.rpartition("/")[2])
    assert len(stored) == accepted["examples"]["added"] > 20
    assert all(one["annotated"] == sorted(SEEDS) and "intents" not in one for one in stored)
    assert project.accept(job)["revision"] == accepted["revision"]

    confirmed, corrected, reimported = stored[:3]
    service.put(f"{project.path}/examples/{confirmed['id']}", json=confirmed).raise_for_status()
    lines = [corrected | {"intents": ["mine"]}, reimported]
    upload(service, [{key: one[key] for key in one.keys() - {"id"}} for one in lines], project=project.path)
    assert project.accept(job)["skipped"] == 3
    assert service.delete(f"{project.path}/machine-labelled?job=0").json()["changes"]["removed"] == 0
    service.delete(f"{project.path}/machine-labelled").raise_for_status()
    assert {one["id"] for one in project.examples()} == {before[0]["id"], confirmed["id"], corrected["id"]}


def test_candidates_are_accepted_by_name_or_by_score(service, project):
    job = project.run()
    candidates = sorted(project.items(f"{job}/candidates"), key=lambda each: each["score"])
    worst, floor = candidates[0], candidates[len(candidates) // 2]["score"]
    unknown = service.post(f"{job}/accept", json={"candidates": {"room": ["moon"]}})
    assert "'moon' is no candidate" in refusal(unknown, 422)

    project.accept(job, candidates={worst["entity"]: [worst["phrase"].upper()]})
    seeds = {seed for own in SEEDS.values() for seed in own}
    assert phrases_in(project.examples()) <= {worst["phrase"].lower(), *seeds}
    project.accept(job, min_score=floor, examples=False)
    listed = {value for values in project.get("entities").values() for value in values}
    chosen = {worst["phrase"], *(each["phrase"] for each in candidates if each["score"] >= floor)}
    assert listed == seeds | chosen
    decided = {
        each["phrase"] for each in project.items(f"{job}/candidates") if each["decision"] == "accepted"
    }
    assert decided == chosen


def test_a_rejected_candidate_is_passed_over_and_never_proposed_again(service, project):
    job = project.run()
    best = project.items(f"{job}/candidates", entity="room")[0]["phrase"]
    service.post(f"{job}/reject", json={"candidates": {"room": [best]}}).raise_for_status()
    assert project.get("rejections") == {"room": [best]}
    assert best not in project.accept(job)["values"]["room"]
    assert best.lower() not in phrases_in(project.examples())
    assert best not in [
        each["phrase"] for each in project.items(f"{project.run()}/candidates", entity="room")
    ]
    assert project.accept(job, candidates={"room": [best]})["values"] == {"room": [best]}
    assert project.get("rejections") == {}


def test_stored_lists_are_seeds_and_keep_their_synonyms(service, project):
    lists = {"venue/room": {"Big": SEEDS["room"]}, "snips/number": {"kind": "number"}}
    service.put(f"{project.path}/entities", json=lists).raise_for_status()
    job = project.run(seeds=None)
    assert service.get(job).json()["options"]["types"] == ["venue/room"]
    added = project.accept(job)["values"]["venue/room"]
    assert project.get("entities/venue/room") == lists["venue/room"] | {value: [] for value in added}
    assert added and not set(added) & set(SEEDS["room"])


def test_a_later_job_keeps_the_types_of_an_earlier_one(project):
    project.accept(project.run(seeds={"room": SEEDS["room"]}))
    before = {one["id"] for one in project.examples(label="room")}
    assert project.accept(project.run(seeds={"equipment": SEEDS["equipment"]}))["examples"]["changed"]
    assert {one["id"] for one in project.examples(label="room")} == before


def test_seeds_that_never_occur_are_named(service, project):
    job = project.run(seeds={"room": ["moon"]})
    assert service.get(job).json()["status"] == "failed"
    assert "No seed of 'room' occurs" in refusal(service.post(f"{job}/accept"), 409)
    (note,) = service.get(project.run(seeds={"room": ["moon", "boardroom"]})).json()["notes"]
    assert "'moon'" in note


def test_cross_validation_scores_only_the_examples_of_people(service, project):
    upload(service, FLIGHTS, project=project.path)
    files = downloads(service, job := project.run("evaluate", folds=2))
    assert service.get(f"{job}/report").json() == json.loads(
        json.dumps(cross_validate(Extractor, FLIGHTS, 2).to_dict())
    )
    assert "book_flight" in files["report.html"]
    project.accept(project.run())
    assert service.get(f"{project.run('evaluate', folds=2)}/report").json()["examples"] == len(FLIGHTS)


def test_the_check_finds_a_phrase_that_was_left_unmarked(service, project):
    forgotten = example("please fly to paris", "book_flight") | {"spans": []}
    upload(service, [*FLIGHTS, forgotten], project=project.path)
    finding = project.items(f"{project.run('check')}/findings")[0]
    assert (finding["kind"], finding["examples"][-1]["text"]) == ("unmarked", forgotten["text"])


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/bootstrap", {"seeds": SEEDS}, 422, "either `corpus`"),
        ("/bootstrap", {"corpus": "calls", "seeds": SEEDS}, 404, "no corpus 'calls'"),
        ("/bootstrap", {"utterances": [], "seeds": SEEDS}, 422, "corpus is empty"),
        ("/bootstrap", {"utterances": ["a"]}, 422, "no entity lists"),
        ("/bootstrap", {"utterances": ["a"], "seeds": {"x": ["a"], "y": ["A"]}}, 422, "both 'x' and 'y'"),
        ("/bootstrap", {"utterances": ["a"], "seeds": SEEDS, "threshold": 0.3}, 422, "'classic'"),
        ("/evaluate", {}, 422, "5 folds"),
        ("/evaluate", {"encoder": "any"}, 422, "encoder"),
    ],
)
def test_a_faulty_request_is_refused_before_any_job_starts(service, project, path, body, status, message):
    assert message in refusal(service.post(path, json=body | {"project": project.name}), status)
    assert project.items(path, project=project.name) == []


def test_jobs_are_listed_cancelled_and_deleted_with_no_worker(client):
    client.put(f"{PROJECT}/corpora/calls", json={"utterances": TEXTS})
    first, second = (start_job(client, corpus="calls", seeds=SEEDS) for _ in range(2))
    assert "Wait until" in refusal(client.get(f"{first}/candidates"), 409)
    assert client.post(f"{first}/cancel").json()["status"] == "cancelled"
    assert [job["links"]["self"] for job in client.get("/bootstrap").json()["items"]] == [second, first]
    assert client.get("/bootstrap?status=queued").json()["total"] == 1
    assert client.delete(first).status_code == 204
    refusal(client.get(first), 404)
    client.put(f"{PROJECT}/rejections", json={"room": ["moon"]})
    client.delete(PROJECT)
    refusal(client.get(second), 404)
    assert client.get(f"{PROJECT}/corpora").json()["total"] == 0
    assert client.get(f"{PROJECT}/rejections").json() == {}
