"""Starts the Chromium that is installed."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PATIENCE_MS = 600_000
"""Long enough for a job to compile its kernels."""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*_QUIET, "--disable-gpu"])


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def box(place, name):
    return place.get_by_label(name, exact=True)


def visit(page, project, name):
    page.goto(f"/#/{project}/{name}")
    page.locator(f"[aria-current=page][href='#/{project}/{name}']").wait_for()


def toast(page):
    return page.locator(".toasts")


def stored(api, project, kind, **params):
    return api.get(f"/projects/{project}/{kind}", params=params).raise_for_status().json()
