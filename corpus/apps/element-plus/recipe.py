"""A freight desk written for this corpus on Element Plus 2.14.9 and Vue 3.5.49 (both MIT). Its table of shipments has
a fixed header and pinned columns. The data is made up."""

import contextlib

from playwright.sync_api import Page

from tool.site import Freeze, Site


def install(site: Site) -> None:
    site.npm("element-plus@2.14.9", "@element-plus/icons-vue@2.3.2", "vue@3.5.49", "esbuild@0.28.2")


def start(site: Site) -> contextlib.AbstractContextManager[str]:
    return site.bundle("main.js")


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.wait_for_timeout(900)
        freeze(screen)

    def load() -> None:
        tab.goto(url)
        tab.wait_for_selector(".el-table__row")

    rows = tab.locator(".el-table__row")
    tab.clock.set_fixed_time("2024-05-06T09:00:00Z")
    load()
    rows.nth(1).locator(".el-checkbox").click()
    tab.get_by_role("button", name="Bulk actions").click()
    settle("shipments")

    load()
    rows.nth(2).locator(".el-button--danger").click()
    settle("confirm")

    load()
    rows.nth(0).locator(".el-button").nth(0).click()
    settle("drawer")

    load()
    rows.nth(3).locator(".el-button").nth(1).click()
    tab.locator(".el-dialog .el-date-editor").click()
    settle("dialog")

    load()
    tab.get_by_role("menuitem", name="New booking").click()
    tab.get_by_label("Contact email").fill("orders@")
    tab.get_by_role("button", name="Book shipment").click()
    tab.locator(".el-form-item", has_text="Carrier").locator(".el-select").click()
    settle("booking")

    load()
    tab.get_by_role("menuitem", name="Carriers").click()
    tab.locator(".el-card", has_text="Bluefin").get_by_role("button", name="Request quote").click()
    settle("carriers")
