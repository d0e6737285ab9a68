"""Gradio 6.34.0 (Apache-2.0), running a small application of our own with analytics off. The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.pip("gradio==6.34.0")


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    port = free_port()
    env = {
        "GRADIO_ANALYTICS_ENABLED": "False",
        "GRADIO_SERVER_PORT": str(port),
        "GRADIO_TEMP_DIR": str(site.data),
        "HF_HUB_OFFLINE": "1",
    }
    return site.server(port, "python", site.source / "app.py", env=env)


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str, text: str) -> None:
        tab.get_by_text(text).locator("visible=true").first.wait_for()
        tab.wait_for_timeout(2000)
        freeze(screen)

    tab.goto(url)
    tab.get_by_role("button", name="The room was clean").click()
    tab.wait_for_function("document.querySelector('textarea').value")
    tab.get_by_role("button", name="Analyse review").click()
    settle("result", "71%")

    tab.get_by_label("Reply language").click()
    settle("select", "Italian")
    tab.keyboard.press("Escape")

    tab.get_by_role("tab", name="Inbox").click()
    settle("table", "Owen Pryce")

    tab.get_by_role("tab", name="Assistant").click()
    settle("chat", "breakfast buffet")

    tab.get_by_role("tab", name="Preferences").click()
    tab.get_by_role("button", name="Save", exact=True).click()
    settle("toast", "Replies will be signed")

    tab.goto(url)
    tab.locator("footer button.settings").click()
    settle("settings", "Display Theme")
