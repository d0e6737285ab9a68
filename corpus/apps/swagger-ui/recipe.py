"""Swagger UI 5.36.0 (Apache-2.0) in its standalone layout, with the online validator off. It documents the API of a
bicycle hire scheme, which `server.py` answers. The API and its data are made up."""

import contextlib
import shutil
import sys
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.npm("swagger-ui-dist@5.36.0")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    shutil.copytree(site.folder / "node_modules/swagger-ui-dist", site.data, dirs_exist_ok=True)
    for name in ("openapi.yaml", "swagger-initializer.js"):
        shutil.copy(site.source / name, site.data)
    port = free_port()
    with site.server(port, sys.executable, site.source / "server.py", site.data, str(port)) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.mouse.move(0, 0)
        tab.wait_for_timeout(1000)
        freeze(screen)

    def expand(*operations: str) -> None:
        tab.goto(url)
        for operation in operations:
            tab.click(f"#operations-{operation} .opblock-summary-control")

    expand()
    tab.wait_for_selector(".opblock")
    settle("overview")

    tab.click("button.authorize")
    tab.fill("#api_key_value", "made-up-key")
    tab.locator(".auth-container", has_text="partnerKey").get_by_text("Authorize", exact=True).click()
    settle("authorize")

    expand("stations-getStation", "rentals-endRental")
    settle("operations")

    expand("bikes-listBikes")
    tab.click(".try-out__btn")
    tab.select_option("[data-param-name=status] select", "docked")
    tab.click(".execute")
    tab.wait_for_selector(".live-responses-table")
    settle("response")

    expand("bikes-updateBike")
    tab.click(".try-out__btn")
    tab.fill("[data-param-name=bikeId] input", "seven")
    tab.wait_for_timeout(600)
    tab.click(".execute")
    settle("errors")

    expand()
    tab.fill(".operation-filter-input", "rentals")
    for model in ("Station", "Bike", "Rental"):
        tab.locator(f"#model-{model} button").first.click()
    settle("schemas")
