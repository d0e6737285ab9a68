"""Record, replay and heals, in pytest runs of their own."""

import pytest

SUITE = """
import os, shutil, pytest
from playwright.sync_api import sync_playwright
from selectord.playwright import find

@pytest.fixture(scope="session")
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(os.environ["SHOP"])
        yield page

@pytest.mark.parametrize("name", os.environ["BUTTONS"].split(","))
def test_button(page, name):
    assert find(page, f"{name} button", timeout=0).get_attribute("id") == name.split()[0]
"""
BUTTONS = ["Save changes", "Print", "Share", "Archive", "Export", "Refresh", "Upload", "Subscribe"]
HTML = "".join(f"<button id={name.split()[0]}>{name}</button>" for name in BUTTONS)


@pytest.fixture
def run(pytester, monkeypatch):
    pytester.makepyfile(SUITE)

    def run(url, buttons, *arguments):
        monkeypatch.setenv("SHOP", url)
        monkeypatch.setenv("BUTTONS", ",".join(buttons))
        return pytester.runpytest_subprocess(*arguments)

    return run


def test_record_then_replay_with_four_workers_then_heal(run, pytester, site, monkeypatch, tmp_path):
    url = site.page(f"{HTML}<button id=Help>Help</button>")
    run(url, BUTTONS, "--selectord=record", "-n2").assert_outcomes(passed=len(BUTTONS))
    fixtures = pytester.path / "selectord-fixtures.jsonl"
    recorded = fixtures.read_text()

    monkeypatch.setenv("SELECTORD_DATA_DIR", str(tmp_path))
    replay = run(url, [*BUTTONS, "Help"], "--selectord=replay", "-n4")
    replay.assert_outcomes(passed=len(BUTTONS), failed=1)
    replay.stdout.fnmatch_lines(["4 workers*", "*ReplayMiss*Help*"])
    assert fixtures.read_text() == recorded

    site.page(HTML.replace("Save changes", "Save my changes"))
    healed = run(url, BUTTONS[:1], "--selectord=record", "-n1", "--junitxml=report.xml")
    healed.stdout.fnmatch_lines(["*selectord heals*", "*test_button*healed*Save my changes*"])
    assert "selectord heal" in (pytester.path / "report.xml").read_text()
    assert "Subscribe" in fixtures.read_text()


def test_replay_without_a_recording_says_what_to_do(run):
    run("", BUTTONS, "--selectord=replay").stderr.fnmatch_lines(["*--selectord=record first*"])
