"""The daemon's inspector, as an admin uses it. With $INSPECTOR_SCREENSHOT set, one test saves a picture there."""

import os
import re

import pytest
from playwright.sync_api import expect

from servers import Daemon

TOKEN = "admin-token-of-the-test"
BASKET = """<style>body { font: 15px sans-serif } table { border-spacing: 16px 12px } a { margin: 16px }</style>
    <h2>Your basket</h2><table>
    <tr><td>Apples<td>$3<td><button id="drop-apples">Delete</button>
    <tr><td>Oranges<td>$5<td><button id="drop-oranges">Delete</button></table>
    <p><a id="help" href="/help">Help</a> <button id="pay" class="primary" name="pay">Pay now</button>"""
SHOP = "https://shop.example/basket"


class Inspector:
    def __init__(self, page, address):
        self.page = page
        self.origin = f"http://{address}"

    def call(self, route, **request):
        headers = {"authorization": f"Bearer {TOKEN}"}
        response = self.page.request.post(f"{self.origin}/v1/{route}", data=request, headers=headers)
        assert response.ok, response.text()
        return response.json()

    def resolve(self, description, url=SHOP, html=BASKET):
        return self.call("resolve", url=url, description=description, page={"html": html})

    def open(self):
        self.page.goto(f"{self.origin}/inspector/")
        expect(self.page.locator("#stats")).to_contain_text("Hit rate")

    def row(self, description):
        return self.page.locator("tr.entry", has_text=description)

    def try_description(self, html, description):
        self.page.get_by_label("HTML").fill(html)
        self.page.get_by_label("Description", exact=True).fill(description)
        self.page.get_by_role("button", name="Resolve").click()
        return self.page.frame_locator("#preview")


@pytest.fixture
def inspector(playwright_tab, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text(f"tokens = [{{ token = '{TOKEN}', rights = ['client', 'admin'], namespaces = ['*'] }}]")
    options = {"http_credentials": {"username": "", "password": TOKEN}, "viewport": {"width": 1280, "height": 720}}
    with (
        Daemon(tmp_path / "data", f"--config={config}") as daemon,
        playwright_tab.native.context.browser.new_context(**options) as context,
    ):
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        yield Inspector(page, daemon.address)
        assert errors == []


def test_it_shows_entries_heals_and_candidates(inspector):
    inspector.call("pin", url=SHOP, description="checkout", page={"html": BASKET}, selector="#pay")
    reworded = BASKET.replace("Pay now", "Pay securely now")
    assert inspector.resolve("checkout", html=reworded)["source"] == "SOURCE_HEALED"
    for description in ["Help link", "Delete for Apples"] * 3:
        inspector.resolve(description)
    inspector.resolve("Search field", "https://docs.example/", "<input type=search name=q aria-label=Search>")
    inspector.open()
    page = inspector.page

    expect(page.locator("#stats div", has_text="Heals")).to_have_text("Heals1")
    inspector.row("checkout").get_by_role("button", name="Heals").click()
    expect(page.locator("del")).to_contain_text("Pay now")
    expect(page.locator("ins")).to_contain_text("Pay securely now")

    preview = inspector.try_description(BASKET, "Delete for Oranges")
    expect(preview.locator("#drop-oranges")).to_have_css("outline-style", "solid")
    expect(preview.get_by_title("Candidate 2")).to_have_css("outline-style", "dashed")
    expect(page.locator("#candidates li .quiet").first).not_to_be_empty()
    expect(page.locator("tr.entry")).to_have_count(5)
    if picture := os.environ.get("INSPECTOR_SCREENSHOT"):
        page.wait_for_load_state("networkidle")
        page.screenshot(path=picture)
    expect(page.locator("ins")).to_be_visible()

    page.get_by_label("Site").fill("https://docs.example")
    expect(page.locator("tr.entry")).to_have_text([re.compile("Search field")])
    page.get_by_label("Site").clear()
    page.get_by_label("Search").fill("apples")
    expect(page.locator("tr.entry")).to_have_text([re.compile("Delete for Apples")])


def test_it_pins_rejects_lifts_and_clears(inspector):
    for description in ["Help link", "Pay now", "Delete for Apples"]:
        inspector.resolve(description)
    inspector.open()

    inspector.row("Pay now").get_by_role("button", name="Pin").click()
    expect(inspector.row("Pay now").locator(".kind")).to_have_text("pin")
    inspector.row("Help link").get_by_role("button", name="Reject").click()
    expect(inspector.row("Help link").locator(".kind")).to_have_text("ban")
    assert "matches" not in inspector.resolve("Help link")
    inspector.row("Help link").get_by_role("button", name="Lift").click()
    expect(inspector.row("Help link")).to_have_count(0)

    inspector.page.once("dialog", lambda dialog: dialog.accept())
    inspector.page.get_by_role("button", name="Clear these").click()
    expect(inspector.page.locator("tr.entry")).to_have_text([re.compile("Pay now")])

    inspector.page.get_by_label("Page URL").fill(SHOP)
    inspector.try_description(BASKET, "Delete")
    inspector.page.locator("#candidates li", has_text="#drop-oranges").get_by_role("button").click()
    expect(inspector.page.locator("#notice")).to_contain_text("Pinned")
    assert inspector.resolve("Delete")["matches"][0]["selector"] == "#drop-oranges"


def test_a_pasted_page_runs_no_script_and_loads_nothing(inspector, site):
    loads = []
    site.routes["/x"] = lambda request: (loads.append(request.path), request.reply(""))
    url, run = site.url("/x"), "top.document.title = 'ran'"
    html = f"""<meta http-equiv=refresh content="0;{url}"><link rel=stylesheet href={url}><link rel=prefetch href={url}>
        <style>@import "{url}"; p {{ background: url({url}) }}</style><script src={url}></script><script>{run}</script>
        <p><img src={url} onerror="{run}"><iframe src={url}></iframe><video poster={url}></video>
        <svg onload="{run}"><image href={url} /><a href={url}><text y=20>Chart</text></a></svg>
        <form action={url}><button onclick="{run}">Send &lt;img src=x onerror="{run}"&gt;</button></form>
        <a id=away href={url} ping={url}>Away</a>"""
    inspector.open()
    preview = inspector.try_description(html, "form button")
    for target in ("button", "#away", "svg text"):
        preview.locator(target).click()
    expect(preview.locator("button")).to_be_visible()
    expect(inspector.row("form button")).to_contain_text("<img")
    assert (loads, inspector.page.title()) == ([], "selectord inspector")
