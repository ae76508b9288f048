"""The HTML report, in a headless browser."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from mmtennis import load_model
from mmtennis.report.page import render_page
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import Layout

MARKUP = "<img src=x onerror=alert(1)><!--<script>"


@pytest.fixture(scope="module")
def analysis():
    return load_model().analyze(simulate_rally(["serve", "forehand", "backhand"])[0])


@pytest.fixture(scope="module")
def browser():
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith("file:") or faults.append(request.url)
    )

    def open_page(analysis, width=1280):
        (tmp_path / "page.html").write_text(render_page(analysis), encoding="utf-8")
        page.set_viewport_size(dict(width=width, height=800))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def picture(page):
    return page.evaluate("document.getElementById('player').toDataURL()")


@pytest.mark.parametrize("width", [1280, 360])
def test_choosing_and_scrubbing(show, analysis, width):
    page = show(analysis, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#counts li").first.inner_text() == "1 forehand"
    page.locator("#rows tr").nth(1).click()
    assert page.inner_text("#title") == "Stroke 2: forehand, right hand"
    assert f"{analysis.strokes[1].confidence:.0%}" in page.locator("#scores div").first.inner_text()
    before = picture(page)
    page.locator("#scrubber").fill("0.1")
    assert picture(page) != before
    box = page.locator("#timeline").bounding_box()
    page.click("#timeline", position=dict(x=box["width"] - 20, y=20))
    assert "backhand" in page.inner_text("#title")
    clock = page.inner_text("#clock")
    page.click("#play")
    page.wait_for_selector(f"#clock:not(:text-is('{clock}'))")


def test_names_stay_text(show, analysis):
    stroke = analysis.strokes[0]
    layout = stroke.replay.layout
    hostile = Layout(tuple(f"</script>{MARKUP}{n}" for n in range(len(layout))), layout.parents)
    stroke = replace(
        stroke, label=MARKUP, scores={MARKUP: 1.0}, replay=replace(stroke.replay, layout=hostile)
    )
    page = show(replace(analysis, source=MARKUP, model=MARKUP, labels=(MARKUP,), events=[stroke]))
    assert page.locator("img").count() == 0
    assert all(
        MARKUP in page.inner_text(part) for part in ("h1", "#counts", "#title", "#joints", "#rows")
    )


def test_no_stroke(show, analysis):
    assert show(replace(analysis, events=[])).inner_text("#empty") == "No stroke was found."


def test_an_hour_gets_an_overview(show, analysis):
    first = analysis.strokes[0]
    strokes = [replace(first, start=3 * n, peak=3 * n + 0.5, end=3 * n + 1) for n in range(1200)]
    players = [replace(analysis.players[0], speed=analysis.speed.repeat(400))]
    page = show(replace(analysis, events=strokes, duration=3600, players=players))
    box = page.locator("#overview").bounding_box()
    page.click("#overview", position=dict(x=box["width"] / 2, y=10))
    assert int(page.inner_text("#title").split()[1].rstrip(":")) == pytest.approx(600, abs=3)
