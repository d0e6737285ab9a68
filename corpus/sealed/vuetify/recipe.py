"""A small veterinary practice written for this corpus on Vuetify 3.13.8 (MIT). The data is made up."""

from contextlib import AbstractContextManager

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    site.npm("@mdi/js@7.4.47", "esbuild@0.28.2", "vue@3.5.49", "vuetify@3.13.8")


def start(site: Site) -> AbstractContextManager[str]:
    return site.bundle("main.js")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(page: str) -> None:
        tab.goto("about:blank")
        tab.goto(f"{url}/#{page}", wait_until="networkidle")

    def settle(screen: str) -> None:
        tab.wait_for_timeout(1000)
        freeze(screen)

    tab.clock.set_fixed_time("2024-05-14T09:00:00Z")
    go("today")
    tab.get_by_role("button", name="Check in").first.click()
    settle("overview")

    go("patients")
    tab.locator("tbody tr").nth(2).locator("button").last.click()
    settle("list")
    tab.get_by_text("Archive", exact=True).click()
    settle("confirm")

    go("patients")
    tab.locator("tbody tr").nth(1).locator("button").first.click()
    settle("dialog")

    go("patients")
    tab.get_by_role("link", name="Biscuit").click()
    settle("drawer")

    go("booking")
    tab.get_by_role("button", name="Book visit").click()
    tab.locator(".v-select", has_text="Veterinarian").locator(".v-field").click()
    settle("form")

    go("booking")
    tab.locator(".v-text-field", has_text="Visit date").locator(".v-field").click()
    settle("calendar")
