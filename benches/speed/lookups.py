"""The daemon's lookups over gRPC and JSON, beside the same work in lexbor, scraper, Playwright and Scrapling."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scrapling.parser import Selector
from selectolax.lexbor import LexborHTMLParser

from timing import Case, Measurement, median_ms

# One relocation can take seconds.
SCRAPLING_ROUNDS = 3
WARM_UP_PAGES = 200


def time_daemon(address: str, rounds: int, file: Path, description: str, heal: list[str] | None) -> dict[str, float]:
    case = {"address": address, "rounds": rounds, "file": str(file), "description": description, "heal": heal}
    times: dict[str, float] = json.loads(
        subprocess.check_output(os.environ["SELECTORD_TIMER"], input=json.dumps(case), text=True)
    )
    return times


def warm_up(address: str, scratch: Path) -> None:
    """Fills the daemon's memory for pages. Until then, each new page also pays the kernel for fresh memory."""
    file = scratch / "filler.html"
    file.write_text(f"<!doctype html><body>{'<p>Some <b>filler</b></p>' * 2000}<button>Warm up</button></body>")
    time_daemon(address, WARM_UP_PAGES, file, "Warm up button", None)


def redesigned(html: str, css: str) -> str:
    """The page after a redeploy: the element has another class, no id and one more word."""
    tree = LexborHTMLParser(html)
    element = tree.css(css)[0]
    element.attrs["class"] = "redesigned"
    if "id" in element.attributes:
        del element.attrs["id"]
    if element.attributes.get("aria-label"):
        element.attrs["aria-label"] = f"{element.attributes['aria-label']} now"
    element.insert_child(" now")
    return tree.html or ""


def measure(case: Case, address: str, rounds: int, scratch: Path) -> Iterator[Measurement]:
    page, html = case.file.stem, case.file.read_text()
    if len(LexborHTMLParser(html).css(case.css)) != 1:
        print(f"{page} is left out: its element is not in its markup", file=sys.stderr)
        return
    changed = redesigned(html, case.css)
    (scratch / "changed.html").write_text(changed)
    try:
        ours = time_daemon(address, rounds, case.file, case.description, [case.css, str(scratch / "changed.html")])
    except subprocess.CalledProcessError:
        print(f"{page} is left out: its markup alone does not resolve {case.description!r}", file=sys.stderr)
        return
    lexbor = median_ms(lambda: LexborHTMLParser(html).css(case.css), rounds)
    pairs = [
        ("hit by id", "health check", ours["health"]),
        ("hit burst", "health checks", ours["health burst"]),
        ("hit by html", "lexbor", lexbor),
        ("hit on changed html", "scraper", ours["scraper"]),
        ("first", "getByRole", case.get_by_role_ms),
        ("batch", "one first resolution", ours["first"]),
        ("json hit by id", "gRPC", ours["hit by id"]),
        ("json hit by html", "lexbor", lexbor),
    ]
    if "heal" in ours:
        element = Selector(html).css(case.css)[0]
        pairs.append(("heal", "Scrapling", median_ms(lambda: Selector(changed).relocate(element), SCRAPLING_ROUNDS)))
    for work, peer, peer_ms in pairs:
        if work in ours:
            yield Measurement(page, work, ours[work], peer, peer_ms)
