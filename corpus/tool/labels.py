"""Turns a labeller's draft into labels, and labels into cases for the pages as they were just built.

A label finds its target by position, and also keeps the target's tag and text. A rebuild that moves the target then
fails, and cannot score another element in silence.
"""

import json
import re
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from . import frozen
from .build import screens
from .layout import App

Json = dict[str, Any]
KINDS = {"literal", "context", "paraphrase", "value", "icon", "ordinal", "absent", "ambiguous"}
ACTIONS = {"", "click", "fill", "select", "check", "hover", "read"}
# `labels` are scored. `extra` cases are only trained on.
SETS = ("labels", "extra")
PATH_OF = """index => {
  const steps = [];
  for (let at = document.querySelectorAll("*")[index]; at.parentElement; at = at.parentElement) {
    steps.unshift([...at.parentElement.children].indexOf(at) + 1);
  }
  return steps.join(".");
}"""
SHOWS = (
    "css => { const found = document.querySelector(css); return found && `${found.localName} ${found.textContent}` }"
)


def show_screen(tab: Page, app: App, screen: str) -> None:
    urls = screens(app)
    if screen not in urls:
        raise SystemExit(f"{app.name} has no screen {screen!r}; it has: {', '.join(urls)}")
    frozen.show(tab, app.built, (app.built / app.page(screen)).read_text(encoding="utf-8"), urls[screen])


def selector(path: str) -> str:
    return ":root" + "".join(f" > :nth-child({step})" for step in path.split("."))


def shows(tab: Page, path: str) -> str:
    """The tag and the first words of the element at `path`, without the digits and names of dates, which change."""
    text = tab.evaluate(SHOWS, selector(path)) or "nothing"
    dates = r"\d+|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|\b[ap]\.?m\b"
    return " ".join(re.sub(dates, "#", text, flags=re.IGNORECASE).split())[:32].rstrip()


def label(tab: Page, app: App, draft: Path, name: str) -> None:
    """Writes `NAME.jsonl` from lines of `screen | kind | action | numbers of the outline | description`."""
    labels, shown = [], None
    for number, line in enumerate(draft.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip():
            continue
        screen, kind, action, indexes, description = (part.strip() for part in line.split("|", 4))
        if kind not in KINDS or action not in ACTIONS or bool(indexes) == (kind in ("absent", "ambiguous")):
            raise SystemExit(f"{draft}:{number}: the kind, the action or the number of targets is wrong")
        if screen != shown:
            show_screen(tab, app, shown := screen)
        paths = [tab.evaluate(PATH_OF, int(index)) for index in indexes.split()]
        targets = {path: shows(tab, path) for path in paths}
        print(f"{description}  ->  {' / '.join(targets.values()) or kind}")
        told = {"screen": screen, "kind": kind, "description": description, "action": action, "targets": targets}
        labels.append({key: value for key, value in told.items() if value})
    write_lines(app.folder / f"{name}.jsonl", labels)


def cases(tab: Page, app: App, name: str) -> list[Json]:
    """The cases of one set of labels, each checked against its page."""
    found, shown, urls = [], None, screens(app)
    for number, told in enumerate(read_lines(app.folder / f"{name}.jsonl"), 1):
        screen, targets = told.pop("screen"), told.pop("targets", {})
        if screen != shown:
            show_screen(tab, app, shown := screen)
        if any(shows(tab, path) != text for path, text in targets.items()):
            raise SystemExit(f"{app.name}/{name}.jsonl:{number}: the rebuilt page has another element in its place")
        where = {"id": f"{app.name}-{name}-{number}", "app": app.name, "page": app.page(screen), "url": urls[screen]}
        expected = {"expect": "found" if targets else told["kind"], "targets": [selector(path) for path in targets]}
        found.append(where | told | expected)
    return found


def write_cases(tab: Page, app: App) -> None:
    """Replaces the application's cases in the built suites."""
    for name in SETS:
        if (app.folder / f"{name}.jsonl").exists():
            write_lines(app.built / "parts" / name / f"{app.name}.jsonl", cases(tab, app, name))
            parts = sorted((app.built / "parts" / name).glob("*.jsonl"))
            write_lines(app.built / "cases" / f"{name}.jsonl", [case for part in parts for case in read_lines(part)])


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_lines(path: Path, rows: list[Json]) -> None:
    frozen.write(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
