import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=DEVICES)
def device(request):
    return DEVICES[request.param]


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.fail("These tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def opened(browser):
    contexts, trouble = [], []

    def open_page(name="map.html", **device):
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        local = ("file:", "data:", "blob:")
        page.on("request", lambda asked: asked.url.startswith(local) or trouble.append(asked))
        page.goto(Path(name).resolve().as_uri())
        page.wait_for_selector("#map[data-ready], fieldset, .findings")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble
