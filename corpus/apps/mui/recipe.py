"""A freight desk written for the corpus on Material UI 7 with MUI X 8 (all MIT). The data is made up."""

from contextlib import AbstractContextManager

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    site.npm(
        "@mui/material@7.3.9",
        "@mui/icons-material@7.3.9",
        "@mui/x-data-grid@8.29.6",
        "@mui/x-date-pickers@8.29.5",
        "@emotion/react@11.14.0",
        "@emotion/styled@11.14.1",
        "dayjs@1.11.13",
        "react@19.1.0",
        "react-dom@19.1.0",
        "esbuild@0.25.5",
    )


def start(site: Site) -> AbstractContextManager[str]:
    return site.bundle("main.jsx")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.mouse.move(0, 799)
        tab.wait_for_timeout(1200)
        freeze(screen)

    def row_button(reference: str, index: int) -> None:
        tab.get_by_role("row").filter(has_text=reference).get_by_role("button").nth(index).click()

    tab.goto(url)
    settle("overview")

    tab.get_by_role("button", name="Shipments", exact=True).click()
    row_button("SH-1044", 1)
    tab.get_by_role("button", name="Delete", exact=True).click()
    tab.get_by_role("checkbox", name="Select row").nth(1).check()
    settle("shipments")
    tab.get_by_role("alert").get_by_role("button", name="Close").click()

    row_button("SH-1043", 2)
    settle("menu")
    tab.get_by_role("menuitem", name="View details").click()
    settle("drawer")
    tab.keyboard.press("Escape")

    tab.get_by_role("button", name="New shipment").click()
    tab.get_by_role("spinbutton", name="Weight").fill("0")
    tab.get_by_role("button", name="Book shipment").click()
    settle("dialog")
    tab.get_by_role("button", name="Cancel").click()

    tab.get_by_role("button", name="Settings").click()
    tab.get_by_label("Regions served").click()
    settle("settings")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Choose date").click()
    settle("calendar")
