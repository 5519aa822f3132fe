"""Retakes the manual's pictures from the demo: `python -m tests.studio.pictures`.

Given a folder, it saves every page there instead, in light and dark, to be looked over.
"""

import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from tests.app.harness import PROJECT, Server, eventually, extract
from tests.studio.browser import PATIENCE_MS, button, chromium, visit

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SAID = "uh, I'd love to book room B on Monday, no, Friday for six people"
SAID_IN_JAPANESE = "えーと、月曜日、いや金曜日の二時から第一会議室を予約してください"
LIVE = ["is there parking nearby", "is there any parking nearby", "is there parking nearby", "scrap that one"]


def every_page(page, client):
    """Yields a name each time that there is something to see."""
    page.goto(f"/#/default/try?text={quote(SAID)}")
    page.locator(".line").first.wait_for()
    yield "try"
    button(page, "Fix it").click()
    page.get_by_role("region", name="Fix it").wait_for()
    yield "fix"
    button(page, "Cancel").click()
    page.get_by_label("Compare the four methods").check()
    page.get_by_role("button", name="sentence").click()
    yield "methods"
    page.goto(f"/#/ja/try?text={quote(SAID_IN_JAPANESE)}")
    page.get_by_role("cell", name="金曜日").first.wait_for()
    yield "japanese"
    for name in ["try", "examples", "lists", "thesaurus", "history", "settings", "inbox", "files"]:
        visit(page, "default", name)
        yield f"{name}-start"
    faulty = b'{"text": "hi"}\n{"text": "hi", "spans": [{"start": 0, "end": 9, "label": "x"}]}\n{"text": \n'
    page.set_input_files("[type=file]", {"name": "new.jsonl", "mimeType": "text/plain", "buffer": faulty})
    page.get_by_role("alert").wait_for()
    yield "upload"
    visit(page, "default", "examples")
    page.get_by_role("button", name="Edit").nth(2).click()
    page.get_by_role("dialog").wait_for()
    yield "edit"
    visit(page, "default", "bootstrap")
    yield "bootstrap-start"
    button(page, "Start").click()
    page.get_by_role("listbox").press_sequentially("aara")
    yield "bootstrap"
    visit(page, "default", "quality")
    page.get_by_role("button", name="Measure").click()
    page.get_by_role("heading", name="Checks").wait_for()
    page.locator(".matrix button").first.click()
    yield "quality"
    client.put(f"{PROJECT}/inbox/settings", json={"enabled": True, "unsure_below": 1}).raise_for_status()
    for text in LIVE:
        extract(client, text)
    eventually(lambda: client.get(f"{PROJECT}/inbox").json()["total"])
    visit(page, "default", "inbox")
    yield "inbox"


def _take_alignment(page):
    page.goto(f"/#/default/try?text={quote(SAID)}")
    page.locator(".step.withdraw .said").wait_for()
    page.locator(".step.substitute .said").wait_for()
    box = page.locator(".alignment").bounding_box()
    margins = {"x": -16, "y": -14, "width": 32, "height": 28}
    clip = {side: box[side] + margin for side, margin in margins.items()}
    page.screenshot(path=IMAGES / "alignment.png", clip=clip, full_page=True)


def take(client, folder):
    with chromium() as browser:
        size = {"width": 1400, "height": 860}
        page = browser.new_page(
            base_url=str(client.base_url), viewport=size, device_scale_factor=1 if folder else 1.5
        )
        page.set_default_timeout(PATIENCE_MS if folder else 20_000)
        if not folder:
            _take_alignment(page)
            return
        folder.mkdir(parents=True, exist_ok=True)
        for name in every_page(page, client):
            for scheme in ["light", "dark"]:
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=folder / f"{name}-{scheme}.png", full_page=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(scratch, ["--demo"], {})
        try:
            take(server.connect(), Path(sys.argv[1]) if sys.argv[1:] else None)
        finally:
            server.stop()
