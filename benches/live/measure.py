"""Serves the pages, picks an element on each, and times the clients. Start it with `run`.

Each line has the `page` and its count of `elements`; the picked element's `name`, `description` and `css`;
the `client`, the `work` and its median `ms`; and the `peer`, `peer_ms` and `ratio`.
The two sides take turns, so that a busy machine slows both. A change to the page is made outside the timed part.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selenium.webdriver.common.by import By

from selectord import Refusal
from servers import Daemon, Site
from tabs import PlaywrightTab, SeleniumTab

Case = dict[str, Any]
Work = Callable[[], object]

WARM_UP = 3
# A new element with new text, as when an application shows a notice: the tree, the strings and the layout all change.
CHANGE = """(() => {
  globalThis.notice?.remove();
  globalThis.notice = Object.assign(document.createElement("p"), { textContent: `Updated at ${performance.now()}` });
  document.body.append(notice);
  return document.body.offsetHeight;
})()"""
# Clicks reach the element, but the page stays.
STAY = "void addEventListener('click', (event) => (event.preventDefault(), event.stopPropagation()), true)"


def pick(tab: PlaywrightTab) -> Case | None:
    """The first link or button that both sides find by its name, and that takes a click."""
    page = tab.native
    read = tab.web.read()
    names = [("link", link.text) for link in read.links] + [(one.role, one.label) for one in read.controls]
    for role, name in names:
        native = page.get_by_role(role, name=name, exact=True) if role in ("link", "button") else None
        if not native or not 3 < len(name) < 40 or native.count() != 1:
            continue
        description = f"{name} {role}"
        try:
            if tab.find(description, action="click", timeout=0).and_(native).count() == 1:
                native.click(trial=True, timeout=500)
                css = tab.web.get_element(description).match.selector
                elements = tab.run("document.querySelectorAll('*').length")
                return {"role": role, "name": name, "description": description, "css": css, "elements": elements}
        except (Refusal, tab.error):
            continue
    return None


def race(ours: Work, peer: Work, before: Work, rounds: int) -> list[list[float]]:
    times: list[list[float]] = [[], []]
    for _ in range(rounds):
        for work, side in zip((ours, peer), times, strict=True):
            before()
            start = time.perf_counter()
            work()
            side.append(1000 * (time.perf_counter() - start))
    return times


def pairs(tab: Any, case: Case) -> Iterator[tuple[str, Work, str, Work, bool]]:
    """The work and its call, the peer and its call, and whether the page changes before each."""
    page, web, description = tab.native, tab.web, case["description"]

    def find() -> object:
        return tab.find(description)

    if isinstance(tab, SeleniumTab):

        def native_find() -> Any:
            return page.find_element(By.CSS_SELECTOR, case["css"])

        yield "find unchanged", find, "find_element", native_find, False
        yield "find changed", find, "find_element", native_find, True
        yield (
            "guarded click",
            lambda: web.click(description),
            "find_element click",
            lambda: native_find().click(),
            False,
        )
        return
    native = page.get_by_role(case["role"], name=case["name"], exact=True)
    snapshot = page.locator("body").aria_snapshot
    yield "find unchanged", find, "getByRole", native.count, False
    yield "find changed", find, "ariaSnapshot", snapshot, True
    yield "read unchanged", web.read, "ariaSnapshot", snapshot, False
    yield "read changed", web.read, "ariaSnapshot", snapshot, True
    yield "guarded click", lambda: web.click(description), "getByRole click", native.click, False


def in_python(kind: Any, cases: list[Case], rounds: int) -> Iterator[Case]:
    with kind.launch() as tab:
        for case in cases:
            tab.open(case["url"])
            tab.run(STAY)
            for work, ours, peer, theirs, changes in pairs(tab, case):
                before = (lambda: tab.run(CHANGE)) if changes else (lambda: None)
                yield {**case, "work": work, "peer": peer, "times": race(ours, theirs, before, rounds)}


def in_typescript(cases: list[Case], rounds: int) -> Iterator[Case]:
    job = json.dumps({"cases": cases, "rounds": rounds, "change": CHANGE, "stay": STAY})
    output = subprocess.check_output(["node", Path(__file__).with_name("measure.mjs")], input=job, text=True)
    return map(json.loads, output.splitlines())


def report(client: str, result: Case) -> None:
    ours, peer = (statistics.median(side[WARM_UP:]) for side in result["times"])
    line = {key: result[key] for key in ("page", "elements", "name", "description", "css", "work")} | {"client": client}
    line |= {"ms": round(ours, 2), "peer": result["peer"], "peer_ms": round(peer, 2), "ratio": round(ours / peer, 2)}
    print(json.dumps(line), flush=True)


def main() -> None:
    clients: dict[str, Callable[[list[Case], int], Iterator[Case]]] = {
        "python": lambda *job: in_python(PlaywrightTab, *job),
        "typescript": in_typescript,
        "selenium": lambda *job: in_python(SeleniumTab, *job),
    }
    parser = argparse.ArgumentParser(prog="benches/live/run")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--clients", default=",".join(clients))
    parser.add_argument("folder", type=Path)
    parser.add_argument("pages", nargs="+")
    arguments = parser.parse_args()

    with Site() as site, tempfile.TemporaryDirectory() as data, Daemon(Path(data)) as daemon:
        os.environ["SELECTORD_ADDRESS"] = daemon.address
        cases = []
        with PlaywrightTab.launch() as tab:
            for number, page in enumerate(name.removesuffix(".html") for name in arguments.pages):
                html = (arguments.folder / f"{page}.html").read_bytes()
                site.routes[f"/page{number}"] = lambda request, html=html: request.reply(html)
                tab.open(url := site.url(f"/page{number}", f"site{number}.test"))
                if case := pick(tab):
                    cases.append({"page": page, "url": url, **case})
                else:
                    print(f"{page} is left out: it has no link or button that both sides find", file=sys.stderr)
        for client in arguments.clients.split(","):
            for result in clients[client](cases, WARM_UP + arguments.rounds):
                report(client, result)


main()
