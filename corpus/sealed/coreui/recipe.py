"""A small fleet office written for this corpus on CoreUI for React 5.13.0 (MIT). The data is made up."""

from contextlib import AbstractContextManager

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    site.npm(
        "@coreui/coreui@5.9.0",
        "@coreui/icons@3.1.0",
        "@coreui/icons-react@2.3.0",
        "@coreui/react@5.13.0",
        "esbuild@0.28.2",
        "react@19.3.1",
        "react-dom@19.3.1",
    )


def start(site: Site) -> AbstractContextManager[str]:
    return site.bundle("main.jsx")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(page: str) -> None:
        tab.goto("about:blank")
        tab.goto(f"{url}/#{page}")

    def settle(screen: str) -> None:
        tab.wait_for_timeout(1000)
        freeze(screen)

    go("dashboard")
    tab.click(".header .avatar")
    settle("dashboard")

    go("vehicles")
    tab.locator("tbody input").nth(1).check()
    settle("list")
    tab.locator("tbody tr").nth(3).locator("button").nth(1).click()
    settle("dialog")

    go("vehicles")
    tab.get_by_role("button", name="Filters").click()
    settle("drawer")

    go("booking")
    tab.get_by_role("button", name="Book vehicle").click()
    settle("form")

    go("vehicles/2")
    tab.get_by_role("button", name="Send reminder").click()
    tab.get_by_role("button", name="More").click()
    settle("detail")

    go("vehicles")
    tab.locator("tbody tr").nth(4).locator("button").nth(2).click()
    settle("confirm")
