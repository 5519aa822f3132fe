from playwright.sync_api import expect

from tests.app.harness import Server, extract, intents_in, upload, values_in
from tests.markup import example
from tests.studio.browser import box, button, enter, stored, visit


def say(page, project, text):
    visit(page, project, "try")
    box(page, "Utterance").fill(text)
    answer = page.get_by_role("region", name="Answer")
    answer.wait_for()
    return answer


def select_words(page, before, length):
    """By keyboard, where a press passes one whole character as people see it."""
    box(page, "Text of the example").focus()
    for key in ["Control+Home", *["ArrowRight"] * before, *["Shift+ArrowRight"] * length]:
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Labels")).to_contain_text("Mark “")


def choose_only(page, intent):
    intents = page.get_by_role("group", name="Intents")
    intents.wait_for()
    for _ in range(intents.get_by_role("button", pressed=True).count()):
        intents.get_by_role("button", pressed=True).first.click()
    enter(box(page, "New intent"), intent)


def test_a_wrong_answer_is_fixed_and_similar_words_follow(page, api, flights):
    answer = say(page, flights, "a taxi to oslo please")
    expect(answer).not_to_contain_text("order_taxi")
    button(page, "Fix it").click()
    choose_only(page, "order_taxi")
    select_words(page, 10, 4)
    button(page.get_by_role("group", name="Labels"), "destination").click()
    button(page, "Save as an example").click()

    expect(answer).to_contain_text("order_taxi")
    expect(answer.get_by_role("row").last).to_contain_text("destinationoslo")
    similar = extract(api, "a taxi to rome please", project=flights)
    assert intents_in(similar) == ["order_taxi"]
    assert values_in(similar) == [("destination", "rome")]
    assert similar["spans"][0]["entity"] == "city"


def test_a_fix_lists_the_examples_that_it_contradicts(page, flights):
    say(page, flights, "i want to fly to rome now")
    button(page, "Fix it").click()
    choose_only(page, "dream")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("row").filter(has_text="with other intents")).to_contain_text(
        "i want to fly to rome"
    )
    button(page, "Edit i want to fly to rome").click()
    expect(box(page.get_by_role("dialog"), "Text of the example")).to_have_value("i want to fly to rome")


def test_a_fix_keeps_the_values_that_were_right(page, api, project):
    book = {
        "text": "book a desk",
        "intents": ["a"],
        "spans": [{"start": 0, "end": 4, "label": "x", "value": "go"}],
    }
    upload(api, [book], project=f"/projects/{project}")
    answer = say(page, project, "book a desk today")
    expect(answer.locator("code")).to_have_text("go")
    button(page, "Fix it").click()
    choose_only(page, "b")
    button(page, "Save as an example").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert values_in(extract(api, "book a desk today", project=project)) == [("x", "go")]


def test_offsets_count_code_points_past_emoji_and_japanese(page, api, project):
    text = "👨‍👩‍👧🎉𠮷田さんと京都へ"
    answer = say(page, project, text)
    button(page, "Fix it").click()
    select_words(page, 7, 2)
    enter(box(page, "New label"), "city")
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text("🚄 ")
    button(page, "Save as an example").click()
    expect(page.get_by_text("Saved.")).to_be_visible()

    [saved] = stored(api, project, "examples")["items"]
    assert saved["text"] == f"🚄 {text}"
    assert saved["spans"] == [{"start": 13, "end": 15, "label": "city"}]
    box(page, "Utterance").fill(saved["text"])
    expect(answer).to_contain_text("京都")
    expect(page.locator(".prompt mark")).to_have_text("京都")


def test_the_alignment_draws_each_step_of_each_method(page, api, flights):
    text = "um i want to fly to paris no rome"
    say(page, flights, text)
    expect(page.locator(".withdraw .said")).to_contain_text("paris")
    page.get_by_label("Compare the four methods").check()
    for method in ["sentence", "continuous", "segmented", "fragment"]:
        page.get_by_role("group", name="Methods").get_by_role("button", name=method).click()
        matches = extract(api, text, project=flights, method=method, explain=True)["matches"]
        steps = [
            step for one in matches if one["chosen"] for piece in one["pieces"] for step in piece["steps"]
        ]
        expect(page.locator(".step .said")).to_have_text([step["text"] for step in steps])
    page.get_by_role("button", name="Open the example").first.click()
    expect(page.get_by_role("dialog", name="Edit example")).to_be_visible()


def test_markup_in_users_text_stays_text(page, api, project):
    markup = "<img src=x onerror=alert(1)>"
    upload(api, [example(f"{markup} [hi](<b>)", "<i>intent</i>")], project=f"/projects/{project}")
    expect(say(page, project, f"{markup} hi")).to_contain_text("<i>intent</i>")
    visit(page, project, "examples")
    expect(page.get_by_role("cell").first).to_contain_text(markup)
    expect(page.locator("main img, main i")).to_have_count(0)
    assert "default-src 'none'" in api.get("/").headers["content-security-policy"]


def test_a_key_is_asked_for_where_keys_are_on(page, tmp_path):
    key = "a-long-enough-key-for-the-studio"
    server = Server(tmp_path, [], {"REIBUN_ADMIN_KEY": key})
    try:
        page.goto(str(server.connect().base_url))
        enter(box(page, "API key"), "wrong")
        expect(page.get_by_role("alert")).to_contain_text("This key is wrong")
        enter(box(page, "API key"), key)
        expect(page.get_by_text("This project has no examples yet")).to_be_visible()
        button(page, "Sign out").click()
        expect(box(page, "API key")).to_be_visible()
    finally:
        server.stop()
