"""The pages, in a headless browser."""

import re
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from mmtennis.io.results import read_results
from mmtennis.motion.footage import Footage
from mmtennis.report.comparison import compare, write_comparison
from mmtennis.report.outputs import rewrite, write_analysis
from mmtennis.report.overview import write_overview
from mmtennis.simulation.strokes import LAYOUT
from mmtennis.sports.skating import SKATING

MARKUP = "<img src=x onerror=alert(1)><!--<script>"
WIDTH, HEIGHT = 320, 240
OVERFLOW = """[document.documentElement, ...document.querySelectorAll('#scroller')]
  .map((element) => element.scrollWidth - element.clientWidth)"""


@pytest.fixture
def page_of(analyse, tmp_path):
    return lambda *name, **more: write_analysis(analyse(*name, **more), tmp_path / "out").page


@pytest.fixture(scope="module")
def flat(rally):
    """The rally as a camera sees it, in pixels."""
    points = rally[0].keypoints[..., [1, 2]] * [0.09, -0.09]
    points += [WIDTH / 2, HEIGHT * 0.5] - points.mean((0, 1))
    return replace(rally[0], keypoints=points, units=None, up="-y")


def column(page, number):
    return page.locator(f"#rows td:nth-child({number})").all_inner_texts()


def click_time(page, seconds, **options):
    x = page.evaluate(f"backdrops.get(byId('timeline')).x({seconds})")
    page.click("#timeline", position=dict(x=x, y=30), **options)


def test_sorting_filtering_and_links(show, page_of):
    page = show(path := page_of())
    assert "5 strokes" in page.inner_text("#summary")
    for descending in (False, True):
        page.click("#columns th:last-child button")
        speeds = list(map(float, column(page, 5)))
        assert speeds == sorted(speeds, reverse=descending) and len(set(speeds)) > 1
    page.click("#counts button:has-text('3 forehand')")
    assert sorted(column(page, 1)) == ["2", "4", "5"]
    page.select_option("#filter", "unsure")
    assert sorted(column(page, 1)) == ["4", "5"]
    page.click("#rows tr:has(td:text-is('4'))")
    link = page.get_attribute("#title", "href")
    page.wait_for_url(f"**/*{link}")
    assert show(path, link=link).inner_text("#title") == "Stroke 4: forehand"
    assert show(path, link="#stroke=3").inner_text("#title") == "Stroke 3: backhand"


def test_the_keyboard_picks_moves_turns_and_plays(show, page_of):
    page = show(page_of())
    page.focus("#columns th:last-child button")
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert page.inner_text("#title") == "Stroke 3: backhand"
    page.press("#timeline", "ArrowRight")
    assert page.inner_text("#title") == "Stroke 4: forehand"
    clock, playhead = page.inner_text("#clock"), page.evaluate("byId('timeline').toDataURL()")
    page.press("#timeline", "Shift+ArrowLeft")
    assert page.inner_text("#clock") < clock
    assert page.evaluate("byId('timeline').toDataURL()") != playhead
    figure = page.inner_html("#figure")
    page.press("#figure", "ArrowRight")
    assert page.inner_html("#figure") != figure
    clock = page.inner_text("#clock")
    page.press("#figure", " ")
    page.wait_for_selector(f"#clock:not(:text-is('{clock}'))")


def test_technique_and_the_curve_show_the_stored_values(show, page_of):
    page = show(path := page_of(), link="#stroke=2")
    speeds = [e.measures["wrist_speed"] for e in read_results(path).events if e.label == "forehand"]
    row = page.locator(".measure:has-text('Wrist speed')").inner_text()
    reference = read_results(path).sport.reference().ranges["forehand"]["wrist_speed"]
    assert f"{np.median(speeds):.1f}\xa0m/s" in row
    for low, high in (np.quantile(speeds, [0.25, 0.75]), (reference.low, reference.high)):
        assert f"{low:.1f} to {high:.1f}" in row
    assert page.inner_text("#curve-title") == "Wrist speed, m/s"
    top = page.evaluate("""Math.max(...Array.from({length: 60}, (_, n) =>
        state.player.curve.read(0, Math.round(state.chosen.peak * 100) - 30 + n)))""")
    assert top == pytest.approx(speeds[0], abs=0.03)


def test_a_flat_figure_has_its_real_shape_and_empty_measures_a_reason(show, page_of, flat):
    page = show(page_of(motion=flat), link="#t=4.2")
    pose = dict(zip(flat.joint_names, flat.keypoints[420], strict=True))
    head, hand = (page.locator(f"#figure .{part}").bounding_box() for part in ("head", "hand"))
    drawn = [
        hand[a] + hand[b] / 2 - head[a] - head[b] / 2 for a, b in (("x", "width"), ("y", "height"))
    ]
    real = pose["right_wrist"] - pose["head"]
    np.testing.assert_allclose(drawn / np.hypot(*drawn), real / np.hypot(*real), atol=0.03)
    assert page.locator("#figure .floor").count() == 1 and page.locator("#figure .arm").count() == 2
    page.select_option("#column", label="Wrist speed")
    assert "does not measure depth" in page.inner_text("#column-note")


def test_players_and_untracked_time(show, page_of, rally):
    points = rally[0].keypoints.copy()
    points[600:900] = np.nan
    finds = [(*rally[1][0], "0"), (*rally[1][1], "Bo"), (*rally[1][4], "Bo")]
    motion = replace(rally[0], keypoints=points)
    page = show(page_of(finds=finds, motion=motion, players=("0", "Bo"), untracked=((6, 9),)))
    assert "tracked 81%" in page.inner_text("#summary")
    assert "0:06.0\N{EN DASH}0:09.0" in page.inner_text("#lost")
    click_time(page, 7.5)
    assert page.text_content("#figure") == "Not tracked here"
    page.click("#players button:text('Bo (2)')")
    assert column(page, 1) == ["2", "3"]


@pytest.mark.parametrize("size", [(320, 568), (932, 430)])
def test_on_a_phone_nothing_is_cut_and_a_row_shows_its_figure(show, page_of, rally, size):
    page = show(page_of(finds=[(peak, "backhand_volley") for peak, _ in rally[1]]), *size)
    assert page.evaluate(OVERFLOW) == [0, 0]
    page.locator("#rows tr").last.click()
    box = page.locator("#figure").bounding_box()
    assert 0 <= box["y"] < box["y"] + box["height"] <= size[1]


def test_corrections_in_the_page_reach_the_results(show, page_of, rally):
    page = show(path := page_of(), link="#stroke=2")
    page.select_option("#label", "smash")
    page.click("#next")
    page.click("#delete")
    page.click("#next")
    page.click("#delete")
    page.click("#undo")
    click_time(page, (rally[1][3][0] + rally[1][4][0]) / 2)
    page.select_option("#label", "serve")
    page.click("#add")
    expected = ["serve", "smash", "forehand", "serve", "forehand"]
    assert column(page, 3) == expected

    page_of(finds=[(peak + 0.2, label) for peak, label in rally[1]])  # a rerun before saving
    assert column(show(path), 3) == expected
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "ann.corrections.json"
    download.value.save_as(path.with_name("ann.corrections (1).json"))
    rewrite(path.with_suffix(".json"))
    assert [event.label for event in read_results(path).events] == expected
    assert column(show(path), 3) == expected and page.is_hidden("#unsaved")

    table = path.with_suffix(".csv")  # a later change wins over the file that is still there
    table.write_text(table.read_text().replace("smash", "backhand"))
    assert read_results(path).events[1].label == "backhand"


def test_print_gives_a_sheet_to_take_home_and_every_stroke(show, page_of, analyse):
    labels = analyse().labels
    finds = [(1 + n / 5, labels[n % 6]) for n in range(60)]
    page = show(page_of(finds=finds))
    page.select_option("#filter", "unsure")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 3
    page.set_viewport_size(dict(width=700, height=800))
    page.emulate_media(media="print")
    assert page.locator("#paper .every tbody tr:visible").count() == 60
    assert page.locator("#paper > div").first.bounding_box()["height"] < 253 / 25.4 * 96
    head = page.locator("#paper .head").first.bounding_box()
    assert head["width"] == pytest.approx(head["height"], abs=0.1)


def test_a_long_session(show, page_of, rally):
    motion = replace(rally[0], keypoints=np.tile(rally[0].keypoints[::10], (240, 1, 1)), fps=10)
    finds = [(1 + n * (motion.duration - 2) / 2000, "forehand") for n in range(2000)]
    page = show(path := page_of(motion=motion, finds=finds))
    assert path.stat().st_size < 4e6 and page.locator("#rows tr").count() == 2000
    overview = page.evaluate("byId('overview').toDataURL()")
    middle = page.evaluate("backdrops.get(byId('overview')).x(data.duration / 2)")
    page.click("#overview", position=dict(x=middle, y=9))
    number = int(re.search(r"\d+", page.inner_text("#title"))[0])
    assert number == pytest.approx(1000, abs=4)
    assert page.evaluate("byId('overview').toDataURL()") != overview
    click_time(page, finds[number + 14][0], click_count=2)
    assert page.inner_text("#title") == f"Stroke {number + 15}: forehand"
    page.evaluate("document.body.style.display = 'none'; dispatchEvent(new Event('resize'))")


def test_the_video_plays_under_the_skeleton_and_may_be_missing(show, page_of, flat, tmp_path):
    video = tmp_path / "my #1.webm"
    with av.open(str(video), "w") as container:  # the racket wrist is a white square on black
        stream = container.add_stream(
            "libvpx", 10, dict(deadline="realtime"), width=WIDTH, height=HEIGHT
        )
        for x, y in flat.keypoints[::10, flat.joint_names.index("right_wrist")].round().astype(int):
            picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
            picture[max(y - 5, 0) : y + 5, x - 5 : x + 5] = 255
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    footage = Footage(WIDTH, HEIGHT, 0.0, 10, note="Another player was too small.")
    motion = replace(flat, keypoints=flat.keypoints[::10], fps=10, footage=footage)
    page = show(path := page_of(video.name, motion=motion))
    assert page.inner_text("#note") == footage.note
    for view in ("Close-up", "Whole frame"):
        page.click(f"#views button:text('{view}')")
        page.click("#next")
        page.wait_for_function("() => !byId('video').seeking")
        hand = page.locator("#figure .hand").bounding_box()
        page.evaluate("byId('figure').style.opacity = 0")
        page.screenshot(path=tmp_path / "hand.png", clip=hand)
        assert np.mean(Image.open(tmp_path / "hand.png").convert("L")) > 200
    start = page.evaluate("byId('video').currentTime")
    page.click("#play")
    page.wait_for_function(
        f"() => byId('video').currentTime > {start + 0.1} && state.time > {start}"
    )

    video.rename(tmp_path / "elsewhere.webm")
    show(path).wait_for_selector("#no-video")
    assert page.locator("#figure .floor").count() == 1
    page.set_input_files("#pick-video", tmp_path / "elsewhere.webm")
    page.wait_for_selector("#video")


def test_another_sport_has_its_own_words(show, page_of):
    page = show(page_of(sport=SKATING, labels=("axel", "lutz"), finds=[(4.0, "lutz")], model="ice"))
    assert page.inner_text("#title") == "Jump 1: lutz"
    assert not re.search("stroke|racket|hand", page.inner_text("body"), re.IGNORECASE)


def test_no_stroke(show, page_of):
    page = show(page_of(finds=[], side=None))
    assert page.inner_text("#empty") == "No stroke was found." and page.is_visible("#add")


def test_a_comparison_lines_up_contact_and_mirrors_a_left_hander(show, page_of, rally, tmp_path):
    # The same strokes, a second later, mirrored, and facing another way.
    points = rally[0].keypoints[:, LAYOUT.mirror][..., [1, 0, 2]]
    lefty = replace(rally[0], keypoints=np.concatenate([points[[0] * 100], points]))
    later = [(peak + 1, label) for peak, label in rally[1]]
    paths = [page_of(), page_of("bo.npz", motion=lefty, finds=later, side="left")]
    compared = compare(*([read_results(path)] for path in paths), ("ann", "bo"))
    page = show(write_comparison(compared, tmp_path, paths), 360)
    assert page.evaluate(OVERFLOW) == [0] and "Nothing differs" in page.inner_text("#measures")
    page.fill("#scrubber", "0.5")
    hands = [
        [float(page.get_attribute(f"#figure{n} .hand", a)) for a in ("cx", "cy")] for n in "01"
    ]
    np.testing.assert_allclose(*hands, atol=1)
    page.click("#about1 a")
    page.wait_for_selector("#title:has-text('forehand')")


def test_the_overview_shows_a_trend_in_order(show, page_of, rally, tmp_path):
    for week, scale in ((10, 1.2), (1, 0.9), (2, 1.0)):
        page_of(
            f"week{week}/ann.npz", motion=replace(rally[0], keypoints=rally[0].keypoints * scale)
        )
    page_of("bob.npz")
    write_overview(tmp_path / "out")
    page = show(tmp_path / "out/overview.html", 320)
    assert page.evaluate(OVERFLOW) == [0, 0]
    dots = page.locator("#charts > div:has-text('Wrist speed') circle").all()
    heights = [float(dot.get_attribute("cy")) for dot in dots]
    assert len(heights) == 3 and heights == sorted(heights, reverse=True)
    page.click("#sessions a:text('week2/ann.npz')")
    page.wait_for_selector("h1:text('week2/ann.npz')")


def test_names_stay_text(show, page_of, tmp_path):
    hostile = dict(labels=(MARKUP,), model=MARKUP, players=(f"</script>{MARKUP}", "1"))
    paths = [page_of(f"{n}{MARKUP}.npz", finds=[(4.0, MARKUP)], **hostile) for n in "ab"]
    write_overview(tmp_path / "out")
    compared = compare(*([read_results(path)] for path in paths), (MARKUP, MARKUP))
    for path, parts in (
        (paths[0], ("h1", "#counts", "#players", "#title", "#rows", "footer")),
        (tmp_path / "out/overview.html", ("#sessions", "#types")),
        (write_comparison(compared, tmp_path, paths), ("h1", "#types", "#about0")),
    ):
        page = show(path)
        assert all(MARKUP in page.inner_text(part) for part in parts)
        assert page.locator("img").count() == 0
