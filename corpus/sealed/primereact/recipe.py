"""A van fleet's back office of our own, on PrimeReact 10.9.9 (MIT). The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    site.npm("primereact@10.9.9", "primeicons@7.0.0", "primeflex@3.3.1")
    site.npm("react@18.3.1", "react-dom@18.3.1", "esbuild@0.24.2")


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    return site.bundle("main.jsx")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str, selector: str) -> None:
        tab.wait_for_selector(selector)
        tab.wait_for_timeout(1000)
        freeze(screen)

    tab.goto(url)
    settle("table", ".p-datatable")

    tab.click("tr:has-text('Sprinter') button:has(.pi-trash)")
    settle("confirm", ".p-confirm-popup")

    tab.click(".p-confirm-popup-accept")
    tab.click("button:has(.pi-ellipsis-v)")
    settle("menu", ".p-menu")

    tab.goto(url)
    tab.click("tr:has-text('Transit') button:has(.pi-eye)")
    settle("drawer", ".p-sidebar")

    tab.goto(url)
    tab.click("tr:has-text('Kangoo') button:has(.pi-pencil)")
    tab.click(".p-dialog .p-dropdown")
    settle("dialog", ".p-dropdown-panel")

    tab.goto(url)
    tab.get_by_role("tab", name="Book a service").click()
    tab.get_by_role("button", name="Confirm booking").click()
    tab.click(".p-datepicker-trigger")
    settle("form", ".p-datepicker")

    tab.goto(url)
    tab.get_by_role("tab", name="Depots").click()
    settle("cards", ".p-progressbar")
