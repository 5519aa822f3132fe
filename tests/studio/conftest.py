import itertools

import pytest
from playwright.sync_api import expect

from tests.app.harness import FLIGHTS, Server, upload
from tests.studio.browser import CHROMIUM, chromium

_numbers = itertools.count()


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """A client of the one server that these tests share."""
    server = Server(tmp_path_factory.mktemp("studio"), [], {})
    yield server.connect()
    server.stop()


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("There is no Chromium on the PATH.")
    expect.set_options(timeout=20_000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, api):
    """A tab, which fails its test if a script throws or the content security policy blocks anything."""
    page = browser.new_page(base_url=str(api.base_url))
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def project(browser, api):
    """The name of a new, empty project."""
    name = f"p{next(_numbers)}"
    api.put(f"/projects/{name}").raise_for_status()
    return name


@pytest.fixture
def flights(api, project):
    """The same, with a few examples."""
    upload(api, FLIGHTS, project=f"/projects/{project}").raise_for_status()
    return project
