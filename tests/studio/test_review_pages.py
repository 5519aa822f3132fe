from importlib.resources import files

from playwright.sync_api import expect

from tests.app.harness import eventually, extract, upload, values_in
from tests.markup import example
from tests.studio.browser import PATIENCE_MS, box, button, enter, stored, toast, visit

CALLS = files("reibun_app") / "demo" / "en" / "corpus.txt"


def test_bootstrapped_phrases_are_accepted_by_keyboard_and_then_extracted(page, api, project):
    visit(page, project, "bootstrap")
    page.get_by_label("Upload a corpus").set_input_files(str(CALLS))
    expect(box(page, "Corpus")).to_contain_text("utterances")
    enter(box(page, "Add a type"), "room")
    for seed in ["boardroom", "maple room", "cedar room", "seminar room", "main hall"]:
        enter(box(page, "Add a seed of room"), seed)
    button(page, "Start").click()
    candidates = page.get_by_role("listbox", name="Candidates")
    expect(candidates).to_be_focused(timeout=PATIENCE_MS)
    good, bad, undecided = candidates.locator(".grows").all_inner_texts()[:3]
    expect(page.locator(".quotes mark").first).to_have_text(good, ignore_case=True)
    assert values_in(extract(api, f"is the {good} free", project=project)) == []

    for key in ["a", "r", "a", "ArrowUp", "u"]:
        page.keyboard.press(key)
    page.reload()
    expect(page.get_by_text("Not saved yet: 1 accepted, 1 rejected")).to_be_visible()
    first_run = page.url
    button(page, "Save and run again").click()
    expect(page).not_to_have_url(first_run)
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    expect(candidates).to_contain_text(undecided, timeout=PATIENCE_MS)
    assert {good, bad}.isdisjoint(candidates.locator(".grows").all_inner_texts())
    assert stored(api, project, "rejections") == {"room": [bad]}

    visit(page, project, "try")
    box(page, "Utterance").fill(f"so is the {good} free")
    expect(page.get_by_role("region", name="Answer").get_by_role("row").last).to_contain_text(f"room{good}")


def test_a_cell_of_the_confusion_matrix_opens_its_utterances(page, api, flights):
    odd = "i want to fly to paris"
    upload(
        api, [example("i want to fly to [paris](destination:city)", "odd")], project=f"/projects/{flights}"
    )
    visit(page, flights, "quality")
    button(page, "Measure").click()
    expect(page.get_by_role("heading", name="Checks")).to_be_visible(timeout=PATIENCE_MS)
    expect(page.locator(".scores").first.get_by_role("row").nth(1)).to_contain_text("odd")
    expect(page.locator(".plot circle").first).to_be_visible()
    page.get_by_role("button", name="odd read as").click()
    button(page.get_by_role("table"), f"Edit {odd}").click()
    expect(box(page, "Text of the example")).to_have_value(odd)


def test_the_inbox_is_off_until_turned_on_and_one_key_makes_an_example(page, api, flights):
    visit(page, flights, "inbox")
    button(page, "Turn it on").click()
    box(page, "Unsure below, in %").fill("100")
    button(page, "Turn on").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    for text in ["sing me a song"] * 3 + ["bring my bags"] * 2 + ["qwerty"]:
        extract(api, text, project=flights)
    eventually(lambda: sum(group["count"] for group in stored(api, flights, "inbox")["items"]) == 6)
    button(page, "Refresh").click()
    expect(page.get_by_role("listbox")).to_be_focused()

    page.keyboard.press("e")
    expect(toast(page)).to_contain_text("“sing me a song” is an example")
    page.keyboard.press("f")
    enter(box(page, "New intent"), "luggage")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("d")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    added = stored(api, flights, "examples", offset=7)["items"]
    assert [each["text"] for each in added] == ["sing me a song", "bring my bags"]
    assert "luggage" in added[1]["intents"]
