"""Scores a binary on built applications, in a browser and through the Python client. It writes nothing."""

import os
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from selectord import Client, Refusal, SelectordError
from selectord.playwright import Web, find

from . import frozen
from .digests import read_cases

# A click on the element lands on the target: it is the target, a part that is no other control, or a tight wrapper.
REACHES = """(element, selectors) => selectors.map((css) => document.querySelector(css)).some((target) => {
  const size = (node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height;
  const nearest = element.closest("a[href], button, input, select, textarea");
  if (target.contains(element) && (!nearest || nearest.contains(target))) return true;
  const [outer, inner] = element.contains(target) ? [element, target] : [target, element];
  const saysTheSame = outer.textContent.trim() === inner.textContent.trim();
  return outer.contains(inner) && saysTheSame && size(outer) < 1.5 * size(inner);
})"""
# Each figure is the first count as a share of the second.
FIGURES = {"right": "found", "wrong": "answered", "denied": "found", "proven": "absent"}


def outcome(tab: Page, client: Client, case: dict[str, Any]) -> list[str]:
    """The counts that the case adds to, besides that of what it expects."""
    description, expects = case["description"], case["expect"]
    options = {"action": case["action"]} if "action" in case else {}
    try:
        element = find(tab, description, client=client, timeout=0, **options)
    except Refusal:
        try:
            is_called_absent = not Web(tab, client).is_visible(description)
        except SelectordError:
            return []
        return [{"found": "denied", "absent": "proven"}.get(expects, "refused")] if is_called_absent else []
    return ["answered", "right" if expects == "found" and element.evaluate(REACHES, case["targets"]) else "wrong"]


def report(tab: Page, folder: Path, binary: str, by: str, lists_misses: bool) -> None:
    os.environ["SELECTORD_BIN"] = str(Path(binary).resolve())
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data_dir:
        client, shown = Client(data_dir=data_dir, idle_exit=5), ""
        for case in read_cases(folder / "cases/labels.jsonl"):
            if shown != case["page"]:
                shown = case["page"]
                frozen.show(tab, folder, (folder / shown).read_text(encoding="utf-8"), case["url"])
            counts = outcome(tab, client, case)
            for row in ("all", case[by]):
                rows[row].update([case["expect"], *counts])
            if lists_misses and "right" not in counts and (case["expect"] == "found" or "wrong" in counts):
                print(case["id"], repr(case["description"]), *counts)
    print(f"{by:14}", *(f"{figure:>16}" for figure in FIGURES))
    for row, count in rows.items():
        shares = (f"{count[part]}/{count[of]} {count[part] / max(count[of], 1):6.1%}" for part, of in FIGURES.items())
        print(f"{row:14}", *(f"{share:>16}" for share in shares))
