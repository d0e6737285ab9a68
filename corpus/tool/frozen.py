"""Saves a live screen as a frozen page, and shows one again with no request leaving the browser."""

import contextlib
import hashlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, Route, sync_playwright

STYLES = "/frozen/"
# Embedded fonts and pictures are most of a stylesheet's bytes, and do not change the layout.
LONG_DATA_URL = re.compile(r"""url\(["']?data:[^)]{1000,}\)""")
RESTORE = """() => {
  for (const element of document.querySelectorAll("[data-frozen]")) {
    const show = element.dataset.frozen === "modal" ? "showModal" : "showPopover";
    delete element.dataset.frozen;
    element[show]();
  }
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  }
}"""


def script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8").rstrip().removesuffix(";")


@contextlib.contextmanager
def new_tab() -> Iterator[Page]:
    """A tab of the `chromium` on PATH, which `corpus/run` cuts off from all but loopback."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-US", timezone_id="UTC")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="replace")


def freeze(tab: Page, folder: Path, page: str) -> None:
    """Writes the tab's screen to `folder/page`, and its stylesheets to `folder/styles`."""
    frozen = tab.evaluate(script("freeze.js"))
    links = []
    for css in frozen["styles"]:
        css = LONG_DATA_URL.sub("none", css)
        name = f"styles/{hashlib.blake2s(css.encode(errors='replace'), digest_size=8).hexdigest()}.css"
        write(folder / name, css)
        links.append(f'<link rel="stylesheet" href="{STYLES}{name}">')
    write(folder / page, frozen["html"].replace("</head>", "".join(links) + "</head>", 1))


def show(tab: Page, folder: Path, html: str, url: str) -> None:
    """Shows the markup as the page at `url`, with the stylesheets under `folder`."""

    def answer(route: Route) -> None:
        _, is_style, name = route.request.url.partition(STYLES)
        if is_style and (folder / name).is_file():
            route.fulfill(path=folder / name, content_type="text/css; charset=utf-8")
        elif route.request.resource_type == "document" and route.request.frame is tab.main_frame:
            route.fulfill(body=html, content_type="text/html; charset=utf-8")
        else:
            route.abort()

    tab.goto("about:blank")
    tab.unroute_all()
    tab.route("**/*", answer)
    tab.goto(url)
    tab.evaluate(RESTORE)
