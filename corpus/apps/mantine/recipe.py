"""A front desk for a veterinary clinic, written for this corpus on Mantine 8.3.8 (MIT). The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    mantine = [f"@mantine/{name}@8.3.8" for name in ("core", "dates", "form", "hooks", "notifications")]
    site.npm(
        *mantine, "@tabler/icons-react@3.35.0", "dayjs@1.11.18", "react@19.2.0", "react-dom@19.2.0", "esbuild@0.25.10"
    )


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    return site.bundle("main.jsx")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(page: str) -> None:
        tab.goto(url)
        tab.get_by_role("navigation").get_by_text(page).click()

    def settle(screen: str) -> None:
        tab.wait_for_timeout(800)
        freeze(screen)

    go("Today")
    tab.get_by_role("button", name="Check in").first.click()
    settle("today-toast")

    go("Patients")
    tab.locator("tr", has_text="Juniper").locator(".tabler-icon-dots").click()
    settle("patients-menu")

    go("Patients")
    tab.get_by_text("Biscuit").click()
    settle("patient-drawer")

    go("Book a visit")
    tab.get_by_role("button", name="Book appointment").click()
    tab.get_by_role("textbox", name="Veterinarian").click()
    settle("booking-errors")

    go("Book a visit")
    tab.get_by_role("button", name="Visit date").click()
    settle("booking-calendar")

    go("Pharmacy")
    tab.locator(".tabler-icon-trash").nth(1).click()
    settle("pharmacy-confirm")

    go("Pharmacy")
    tab.get_by_role("button", name="Dispense").first.click()
    settle("dispense-dialog")
