"""A bike-share operations console, written for this corpus on Streamlit 1.50.0 (Apache-2.0). The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.pip("streamlit==1.50.0")


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    port = free_port()
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    flags += ["--server.fileWatcherType=none", "--browser.gatherUsageStats=false", "--client.toolbarMode=viewer"]
    return site.server(port, "streamlit", "run", site.source / "app.py", *flags, env={"PYTHONDONTWRITEBYTECODE": "1"})


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str, text: str) -> None:
        tab.get_by_text(text).first.wait_for(timeout=120_000)
        tab.locator("[data-test-script-state=notRunning]").wait_for()
        tab.mouse.move(0, 0)
        tab.wait_for_timeout(1500)
        freeze(screen)

    tab.goto(url)
    settle("overview", "Download station report")

    tab.get_by_role("link", name="Repairs").click()
    settle("repairs", "Loose saddle")
    tab.get_by_role("button", name="Assign").nth(1).click()
    settle("assign-dialog", "Estimated hours")

    tab.goto(f"{url}/members")
    tab.get_by_label("First name").fill("Ines")
    tab.get_by_role("textbox", name="Email").fill("ines.example.org")
    tab.get_by_role("button", name="Register member").click()
    settle("member-errors", "Last name is required")

    tab.goto(f"{url}/stations")
    tab.get_by_role("combobox", name="Station").click()
    settle("station-select", "Old Brewery")

    tab.goto(f"{url}/pricing")
    tab.get_by_role("button", name="Save tariffs").click()
    settle("pricing-saved", "Tariffs saved")
    tab.get_by_role("tab", name="Promo codes").click()
    tab.get_by_test_id("stMainMenu").click()
    settle("promos-menu", "Print")
