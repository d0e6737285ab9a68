"""The demo pages of Tabler 1.2.0 (MIT), a Bootstrap dashboard kit, as its makers publish them. The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    # The pages come with copies of their libraries, so they need none of the package's dependencies.
    site.run("npm", "pack", "--silent", "@tabler/preview@1.2.0")
    site.run("tar", "xzf", "tabler-preview-1.2.0.tgz", "package/dist")
    for page in (site.folder / "package/dist").glob("*.html"):
        web_font = b'@import url("https://rsms.me/inter/inter.css");'
        page.write_bytes(page.read_bytes().replace(web_font, b""))


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    return site.files(site.folder / "package/dist")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.wait_for_timeout(2500)
        freeze(screen)

    tab.goto(f"{url}/tasks.html")
    tab.get_by_label("Show notifications").click()
    settle("tasks-notifications")

    tab.goto(f"{url}/blank.html")
    tab.locator(".btn-floating").click()
    settle("theme-drawer")

    tab.goto(f"{url}/settings.html")
    tab.get_by_label("Open user menu").click()
    settle("settings-menu")

    for screen, page in {"jobs": "job-listing", "users": "users", "invoice": "invoice", "plans": "pricing"}.items():
        tab.goto(f"{url}/{page}.html")
        settle(screen)
