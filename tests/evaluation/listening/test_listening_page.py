"""The page in headless Chromium. Every response is scripted."""

import json
import shutil
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import pytest

from hwtts.evaluation.listening.key import read_key

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

FAST = "addEventListener('DOMContentLoaded', () => document.querySelector('audio').defaultPlaybackRate = 16)"
PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a test #1")
    return folder, build(folder, blocks=2, rhymes=2)


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards checks that it had no errors and asked nothing of other places."""
    contexts, faults = [], []

    def open_page(address, script=FAST, wait_until="load", **device):
        contexts.append(browser.new_context(**device))
        page, home = contexts[-1].new_page(), address.rpartition("/")[0]
        page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        page.goto(address, wait_until=wait_until)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def hanging():
    """Maps the ending of a file's name to the bytes of it that the host sends before it hangs."""
    return {}


@pytest.fixture
def hosted(built, hanging):
    is_over = threading.Event()

    class Host(SimpleHTTPRequestHandler):
        def do_GET(self):
            n_bytes = hanging.get(Path(self.translate_path(self.path)).suffix)
            if n_bytes is None:
                return super().do_GET()
            if n_bytes:
                with self.send_head() as file:
                    self.wfile.write(file.read(n_bytes))
            return is_over.wait()

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=built[0] / "public"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/index.html"
    is_over.set()
    server.shutdown()
    server.server_close()


def address_of(folder):
    return (folder / "public" / "index.html").as_uri()


def shown_trial(page, key):
    return key.by_clip[Path(page.get_attribute("audio", "src")).stem]


def hear(page):
    page.wait_for_function("document.querySelector('#play').textContent == 'Play again'")


def answer_by_keyboard(page, trial, answer):
    if trial.prompt.part == "rhyme":
        answer = (
            page.eval_on_selector_all("[type=radio]", "all => all.map(one => one.value)").index(answer) + 1
        )
    page.keyboard.type(str(answer))
    page.keyboard.press("Enter")


def answer_anyhow(page, key, n_trials):
    for _ in range(n_trials):
        hear(page)
        page.keyboard.type("?\n" if shown_trial(page, key).prompt.part == "sentence" else "2\n")


def save(page, folder):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_from_the_page_to_a_prediction(hwtts, visit, built, scripted_answer, save_response, tmp_path):
    (folder, key), rng, given = built, Random(0), {}
    page = visit(address_of(folder))
    page.keyboard.press("Tab")
    page.keyboard.type("2\n")
    for done in range(8):
        if done == 5:
            before = shown_trial(page, key)
            page.reload()
            assert shown_trial(page, key) == before
            page.keyboard.press("Escape")
        trial = shown_trial(page, key)
        assert trial.group == 1
        given[trial.clip] = scripted_answer(trial, rng)
        hear(page)
        answer_by_keyboard(page, trial, given[trial.clip])
    page.reload()
    page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    saved = tmp_path / "inbox" / download.value.suggested_filename
    download.value.save_as(saved)
    response = json.loads(saved.read_text())
    assert response["answers"] == given

    for number in range(39):
        answers = {t.clip: scripted_answer(t, rng) for t in key.trials if t.group == number % 2}
        save_response(saved.with_name(f"{number}.json"), key, f"script{number}", answers)
    table, model = tmp_path / "ratings.csv", tmp_path / "model.json"
    assert hwtts("listen", "score", folder, saved.parent, "-o", table).stdout.startswith("40 listeners")
    hwtts("quality", "fit", table, "-o", model)
    rows = json.loads(hwtts("quality", "predict", model, table, "--json").stdout)
    assert {row["system"] for row in rows if row["listener"] == response["listener"]} == set(key.systems)
    clear, muddy = (
        sum(row["predicted_score"] for row in rows if row["system"] == s) / 40 for s in key.systems
    )
    assert clear > muddy + 0.2


def test_on_a_small_phone_from_a_web_host(visit, built, hosted):
    page = visit(f"{hosted}?listener=3", **PHONE)
    page.tap("#start")
    for _ in range(8):
        trial = shown_trial(page, built[1])
        assert trial.group == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        hear(page)
        if trial.prompt.part == "sentence":
            page.fill("#typed", "<b>é</b>")
        else:
            page.locator("#choices label").last.tap()
        page.tap("#next")
    assert list(json.loads(page.input_value("#copy"))["answers"].values())[1:4] == ["<b>é</b>", 5, 5]
    page.tap("#restart")
    assert page.is_visible("#start")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_no_trial_passes_unheard_or_unanswered(visit, built, tmp_path):
    shutil.copytree(built[0] / "public", tmp_path / "public")
    (tmp_path / "public" / "audio").rename(tmp_path / "away")
    page = visit(address_of(tmp_path))
    page.click("#start")
    first = shown_trial(page, built[1])
    sync_api.expect(page.locator("#cause")).to_contain_text("did not load")
    page.keyboard.type("1\n")
    assert "Listen to the end" in page.inner_text("#status")

    (tmp_path / "away").rename(tmp_path / "public" / "audio")
    page.click("#play")
    hear(page)
    page.keyboard.press("Enter")
    second = shown_trial(page, built[1])
    hear(page)
    page.keyboard.press("Enter")
    assert "Give an answer" in page.inner_text("#status")
    assert first != second == shown_trial(page, built[1])


def test_a_browser_without_storage_says_so_and_goes_on(visit, built):
    page = visit(
        address_of(built[0]), "Object.defineProperty(window, 'localStorage', {get() { throw Error() }})"
    )
    page.click("#start")
    assert page.is_visible("#unsaved")
    assert page.is_visible("#choices")


def test_a_missing_clip_can_be_skipped_and_the_rest_scored(hwtts, visit, built, tmp_path):
    folder, key = Path(shutil.copytree(built[0], tmp_path / "test")), built[1]
    missing = next(trial for trial in key.trials if trial.group == 0 and trial.prompt.part == "sentence")
    (folder / "public" / "audio" / f"{missing.clip}.wav").unlink()
    page = visit(f"{address_of(folder)}?listener=1")
    page.click("#start")
    for _ in range(8):
        if shown_trial(page, key) == missing:
            page.dblclick("#skip")
        else:
            assert not page.is_visible("#skip")
            answer_anyhow(page, key, 1)
    assert "7 of 8 clips, and skipped 1" in page.inner_text("#count")
    first_file = save(page, tmp_path / "first")
    result = hwtts("listen", "score", folder, first_file)
    assert "answered 7 of 8" in result.stderr
    assert f"{missing.clip}.wav" in result.stderr

    shutil.copytree(built[0] / "public", folder / "public", dirs_exist_ok=True)
    page.click("#unskip")
    answer_anyhow(page, key, 1)
    assert "One step is left" in page.inner_text("#thanks")
    assert "Wrote 2 rows" in hwtts("listen", "score", folder, first_file, save(page, tmp_path)).stderr


@pytest.mark.parametrize("n_bytes", [0, 2000])
def test_a_host_that_hangs_traps_no_one(visit, built, hosted, hanging, tmp_path, n_bytes):
    page = visit(hosted)
    page.clock.install()
    hanging[".wav"] = n_bytes
    with page.expect_request("**/*.wav"):
        page.click("#start")
    page.clock.fast_forward(9000)
    assert "slow to load" in page.inner_text("#cause")
    assert page.is_visible("#skip")
    hanging.clear()
    page.get_by_text("Try again").click()
    hear(page)
    assert not page.is_visible("#cause")

    hanging[".wav"] = n_bytes
    page.keyboard.type("1\n")
    page.click("#stop")
    assert len(json.loads(save(page, tmp_path).read_text())["answers"]) == 1
    page.click("#resume")
    assert shown_trial(page, built[1]).prompt.part == "sentence"


def test_listeners_who_share_a_browser_keep_their_own_tests(visit, built):
    address, key = address_of(built[0]), built[1]
    page = visit(f"{address}?listener=3")
    page.click("#start")
    answer_anyhow(page, key, 2)
    place_of_3 = shown_trial(page, key)

    page.goto(f"{address}?listener=4")
    assert page.input_value("#number") == "4"
    page.click("#start")
    assert shown_trial(page, key).group == 1
    answer_anyhow(page, key, 1)

    page.goto(address)
    page.click("#start")
    assert page.get_attribute("#progress", "value") == "0"

    page.goto(f"{address}?listener=3")
    assert shown_trial(page, key) == place_of_3
    page.goto(address)
    row_of_4 = page.locator("#sittings div", has_text="Listener 4: 1 of 8 answered")
    page.once("dialog", lambda dialog: dialog.accept())
    row_of_4.get_by_text("Erase").click()
    assert row_of_4.count() == 0
    page.fill("#number", "3")
    page.keyboard.press("Enter")
    assert shown_trial(page, key) == place_of_3


@pytest.mark.parametrize("device", [{}, PHONE])
def test_a_double_click_on_next_answers_nothing(visit, built, device):
    page = visit(address_of(built[0]), **device)
    page.click("#start")
    answer_anyhow(page, built[1], 1)
    hear(page)
    page.keyboard.type("?")
    box = page.locator("#next").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if device:
        # With their own times, since a busy machine may send them late.
        session, now = page.context.new_cdp_session(page), time.time()
        for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
            touches = [{"x": x, "y": y}] if kind == "touchStart" else []
            event = {"type": kind, "touchPoints": touches, "timestamp": now + step / 20}
            session.send("Input.dispatchTouchEvent", event)
    else:
        page.mouse.dblclick(x, y)
    page.wait_for_function(f"document.elementFromPoint({x}, {y}).closest('#choices label')")
    assert page.locator(":checked").count() == 0
    page.wait_for_timeout(600)
    page.mouse.click(x, y)
    assert page.locator(":checked").count() == 1


def test_the_page_says_when_the_file_is_saved(visit, built, tmp_path):
    page = visit(address_of(built[0]))
    page.click("#start")
    answer_anyhow(page, built[1], 8)
    assert "One step is left" in page.inner_text("main")
    name = save(page, tmp_path).name
    for _ in range(2):
        assert "One step is left" not in page.inner_text("main")
        assert f"Find {name} in your downloads" in page.inner_text("main")
        page.reload()


def test_the_page_alone_says_what_is_missing(visit, built, tmp_path):
    (tmp_path / "public").mkdir()
    shutil.copy(built[0] / "public" / "index.html", tmp_path / "public")
    assert "unzip all of it" in visit(address_of(tmp_path)).inner_text("main")
    assert "JavaScript" in visit(address_of(built[0]), java_script_enabled=False).inner_text("main")
    assert "unzip" not in visit(address_of(built[0])).inner_text("main")


@pytest.mark.parametrize("suffix", [".css", ".js"])
def test_the_page_is_not_blank_while_its_host_hangs(visit, hosted, hanging, suffix):
    hanging[suffix] = 0
    page = visit(hosted, wait_until="commit")
    page.wait_for_function("performance.getEntriesByName('first-contentful-paint').length")
    assert "reload the page" in page.inner_text("main")


def test_a_test_of_the_first_release_can_still_be_taken(hwtts, visit, first_release):
    page = visit(address_of(first_release))
    page.click("#start")
    answer_anyhow(page, read_key(first_release), 16)
    save(page, first_release / "responses")
    assert hwtts("listen", "score", first_release).stdout.startswith("4 listeners")


def test_refreshing_its_page_loses_no_answer_and_no_edit(hwtts, visit, first_release):
    key, address = read_key(first_release), f"{address_of(first_release)}?listener=4"
    (first_release / "public" / "style.css").write_text("/* Mine. */")
    page = visit(address)
    page.click("#start")
    answer_anyhow(page, key, 2)
    third = shown_trial(page, key)
    for _ in range(2):
        hwtts("listen", "refresh", first_release)
    assert [path.read_text() for path in first_release.glob("old-page-*/style.css")] == ["/* Mine. */"]
    page.reload()
    assert shown_trial(page, key) == third
    page.click("#stop")
    save(page, first_release / "responses")
    assert "answered 2 of 16" in hwtts("listen", "score", first_release).stderr
