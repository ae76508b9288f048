"""Analyses whose events are given by the test, so that none depends on a model's weights."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from mmtennis.analysis.results import Analysis, Player
from mmtennis.io import save_motion
from mmtennis.simulation import simulate_rally
from mmtennis.simulation.strokes import LAYOUT
from mmtennis.sports import Event
from mmtennis.sports.tennis import TENNIS
from mmtennis.sports.tennis.labels import STROKES


@pytest.fixture(scope="session")
def rally():
    """The motion, and each stroke's peak and label."""
    labels = ["serve", "forehand", "backhand", "forehand", "forehand"]
    motion, peaks = simulate_rally(labels)
    return replace(motion, up="z"), [
        (round(p, 3), label) for p, label in zip(peaks, labels, strict=True)
    ]


@pytest.fixture
def analyse(rally, tmp_path):
    """``analyse(name)`` saves a recording, and returns what a model that ``finds`` those says."""

    def make(name="ann.npz", finds=None, motion=None, players=("0",), untracked=(), **more):
        motion, sport = motion or rally[0], more.get("sport", TENNIS)
        finds, source = rally[1] if finds is None else finds, tmp_path / name
        if not source.exists():
            source.parent.mkdir(parents=True, exist_ok=True)
            save_motion(motion, tmp_path / "saved.npz")
            (tmp_path / "saved.npz").rename(source)
        side, events = more.pop("side", sport.sides[0]), []
        for number, (peak, label, *owner) in enumerate(finds):
            sure = round(0.95 - number % 5 / 11, 3)
            times = dict(start=peak - 0.4, peak=peak, end=peak + 0.4)
            said = dict(label=label, confidence=sure, scores={label: sure})
            events.append(Event(**times, **said, player=owner[0] if owner else players[0]))
        poses = dict(motion=motion, layout=LAYOUT, speed=np.zeros(2), untracked=untracked)
        settings = dict(
            events=list(sport.measure(events, motion, 0.0, side)),
            players=[Player(name=player, side=side, **poses) for player in players],
            sport=sport,
            source=str(source),
            model="tennis",
            labels=STROKES,
            duration=motion.duration,
            inferred=(),
        )
        return Analysis(**settings | more)

    return make


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser):
    """``show(path)`` opens a page. A script's error, or a request to a host, fails the test."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "ERR_FILE_NOT_FOUND" in line.text or faults.append(line.text))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))

    def open_page(path, width=1280, height=800, link=""):
        page.set_viewport_size(dict(width=width, height=height))
        page.goto("about:blank")
        page.goto(path.as_uri() + link)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    page.close()
    assert faults == []
