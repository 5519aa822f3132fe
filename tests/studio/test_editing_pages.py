from playwright.sync_api import expect

from tests.app.harness import FLIGHTS, jsonl, many_examples, upload
from tests.studio.browser import box, button, enter, stored, toast, visit

_FILE = """([text]) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "new.jsonl"));
    return data;
}"""


def drop(page, content):
    page.dispatch_event(".drop", "drop", {"dataTransfer": page.evaluate_handle(_FILE, [content.decode()])})


def test_an_upload_shows_its_faults_by_line_and_stores_only_when_told(page, api, project):
    visit(page, project, "files")
    faulty = {"text": "hi", "spans": [{"start": 0, "end": 9, "label": "x"}]}
    drop(page, jsonl([FLIGHTS[0], faulty, FLIGHTS[1]]) + b'{"text": \n')
    expect(page.get_by_role("alert")).to_contain_text("2 faults")
    expect(page.locator(".faults td:first-child")).to_have_text(["2", "4"])
    expect(button(page, "Store it")).to_have_count(0)

    drop(page, jsonl(FLIGHTS))
    expect(page.get_by_text("7 added")).to_be_visible()
    assert stored(api, project, "examples")["total"] == 0
    button(page, "Store it").click()
    expect(page.get_by_text("new.jsonl is stored")).to_be_visible()
    assert stored(api, project, "examples")["total"] == 7

    box(page, "What to export").select_option("jsonl")
    with page.expect_download() as download:
        button(page, "Download").click()
    assert len(download.value.path().read_text().splitlines()) == 7


def test_examples_are_paged_searched_and_filtered(page, api, project):
    upload(api, many_examples(), project=f"/projects/{project}")
    visit(page, project, "examples")
    button(page, "Next page").click()
    expect(page.get_by_text("51–100 of 600")).to_be_visible()
    box(page, "Search examples").fill("BAL")
    expect(page.get_by_role("status")).to_have_text("2 examples")
    box(page, "Filter by intent").select_option("play")
    expect(page.get_by_role("status")).to_have_text("1 example")
    page.reload()
    expect(page.locator("td .marked")).to_have_text(["play bal for me"])


def test_an_edit_keeps_what_it_does_not_touch(page, api, project):
    span = {"start": 5, "end": 8, "label": "time", "value": "1400", "group": 1}
    span["features"] = [{"label": "form", "value": {"a": [1]}}]
    given = {
        "text": "at\r\n two",
        "intents": ["a"],
        "spans": [span],
        "expected": ["time"],
        "metadata": {"call": 7},
    }
    upload(api, [given], project=f"/projects/{project}")
    visit(page, project, "examples")
    page.get_by_role("button", name="Edit").click()
    enter(box(page, "New intent"), "b")
    button(page, "Save").click()
    expect(toast(page)).to_contain_text("saved")
    [saved] = stored(api, project, "examples")["items"]
    assert saved == given | {"id": saved["id"], "intents": ["a", "b"]}


def test_an_edit_does_not_overwrite_someone_elses(page, api, flights):
    visit(page, flights, "examples")
    button(page, "Edit fly to paris").click()
    enter(box(page, "New intent"), "mine")
    api.post(f"/projects/{flights}/examples", json={"text": "fly to paris", "intents": ["theirs"]})
    button(page, "Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    assert stored(api, flights, "examples", q="fly to paris")["items"][0]["intents"] == ["theirs"]


def test_a_deletion_is_rolled_back_and_the_outcome_published(page, api, flights):
    before = api.get(f"/projects/{flights}").json()["revision"]
    visit(page, flights, "examples")
    button(page, "Edit fly to paris").click()
    button(page, "Delete").click()
    expect(page.get_by_text("6 examples")).to_be_visible()

    visit(page, flights, "history")
    button(page, f"Details of revision {before + 1}").click()
    expect(page.get_by_role("dialog")).to_contain_text("fly to paris")
    page.keyboard.press("Escape")
    button(page, f"Roll back to revision {before}").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 added")
    button(page, "Roll back").click()
    expect(page.get_by_text("Rolled back")).to_be_visible()
    assert stored(api, flights, "examples")["total"] == 7

    button(page, "Publish").click()
    button(page.get_by_role("dialog"), "Publish").click()
    expect(page.get_by_text(f"answered from revision {before + 2}")).to_be_visible()


def test_a_list_gets_values_synonyms_and_options(page, api, project):
    visit(page, project, "lists")
    button(page, "New list").click()
    enter(box(page, "Name"), "geo/city")
    enter(box(page, "Add a value"), "Paris, Texas")
    for synonym in ["paris tx", "little paris", "wrong"]:
        enter(box(page, "Add a synonym of Paris, Texas"), synonym)
    button(page, "Remove wrong").click()
    expect(button(page, "Remove wrong")).to_have_count(0)
    button(page, "Options").click()
    page.get_by_label("Closed").check()
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    city = stored(api, project, "entities")["geo/city"]
    assert city["closed"]
    assert {value: set(synonyms) for value, synonyms in city["values"].items()} == {
        "Paris, Texas": {"paris tx", "little paris"}
    }


def test_a_category_moves_with_its_words(page, api, project):
    api.put(f"/projects/{project}/thesaurus", json={"day": ["monday"], "time": {"month": ["may"]}})
    visit(page, project, "thesaurus")
    enter(box(page, "Add a word to day"), "friday")
    expect(button(page, "Remove friday")).to_be_visible()
    button(page, "Rename or move day").click()
    page.get_by_label("Inside").select_option(label="time")
    enter(box(page, "Name"), "weekday")
    expect(box(page, "Add a word to weekday")).to_be_visible()
    [time] = stored(api, project, "thesaurus")
    words = {child["name"]: set(child["words"]) for child in time["children"]}
    assert words == {"month": {"may"}, "weekday": {"monday", "friday"}}
    box(page, "Search words and categories").fill("MAY")
    expect(page.locator("summary strong")).to_have_text(["time", "month"])
