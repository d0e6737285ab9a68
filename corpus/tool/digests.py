"""Captures the digests of frozen pages for the trainer, so that it learns from what a browser really sends."""

import base64
import json
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from selectord.v1 import page_pb2

from . import frozen
from .layout import ROOT

CAPTURE = json.loads((ROOT.parent / "clients/python/src/selectord/capture.json").read_text(encoding="utf-8"))


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def digest(tab: Page) -> bytes:
    """The encoded DomDigest of the tab's main document."""
    tab.evaluate(CAPTURE["install"], ["unchanged", ""])
    captured = tab.evaluate(CAPTURE["call"], ["capture", "", True, [], False, ""])[0]
    patch = page_pb2.DigestPatch.FromString(base64.b64decode(captured["patch"]))
    return b"".join(splice.inserted for splice in patch.splices)


def write(tab: Page, suite: Path, out: Path) -> None:
    """Writes the suite to `out/cases`, with a digest in `out/pages` in place of each page."""
    corpus, written = suite.parent.parent, set()
    # A frame's document is not in the digest of the page around it.
    cases = [case for case in read_cases(suite) if not any(" >> " in target for target in case.get("targets", []))]
    for case in cases:
        page = case["page"]
        case["page"] = str(Path(page).with_suffix(".digest"))
        if page not in written:
            written.add(page)
            frozen.show(tab, corpus, (corpus / page).read_text(encoding="utf-8"), case["url"])
            (out / "pages").mkdir(parents=True, exist_ok=True)
            (out / case["page"]).write_bytes(digest(tab))
    frozen.write(out / "cases" / suite.name, "".join(json.dumps(case) + "\n" for case in cases))
