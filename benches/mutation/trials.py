"""Pins elements of real pages under opaque descriptions, mutates the pages, and counts what the cache finds."""

import argparse
import contextlib
import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from mutations import MARK, MUTATIONS, Element, parse, remove

TARGETS_PER_PAGE = 10
CONTROLS = "a[href], button, input, select, textarea"
Post = Callable[[str, dict[str, Any]], dict[str, Any]]


@contextlib.contextmanager
def daemon(binary: str) -> Iterator[Post]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path: str, body: dict[str, Any]) -> dict[str, Any]:
        headers = {"content-type": "application/json"}
        with opener.open(
            urllib.request.Request(f"http://{address}/v1/{path}", json.dumps(body).encode(), headers)
        ) as reply:
            return json.load(reply)

    with tempfile.TemporaryDirectory() as data:
        process = subprocess.Popen([binary, "serve", "--listen", address, "--data-dir", data])
        try:
            while process.poll() is None:
                with contextlib.suppress(OSError), opener.open(f"http://{address}/healthz"):
                    break
                time.sleep(0.05)
            yield post
        finally:
            process.terminate()
            process.wait()


def marks(tree: LexborHTMLParser, response: dict[str, Any]) -> list[str | None]:
    """The marks of the elements that a response matches, by an engine that the daemon does not use."""
    return [node.attributes.get(MARK) for match in response.get("matches", []) for node in tree.css(match["selector"])]


def is_same_link(one: Element, other: Element | None) -> bool:
    href = one.attributes.get("href", "#")
    leads_away = href not in {"", "#"} and not href.lower().startswith("javascript:")
    return leads_away and other is not None and other.attributes.get("href", "#").rstrip("/") == href.rstrip("/")


def try_page(post: Post, path: Path, random: Random) -> Iterator[tuple[str, str, str]]:
    """Gives each trial's mutation, its result, and what to print about it."""
    root = parse(path.read_text(encoding="utf-8"))
    elements = {element.attributes[MARK]: element for element in root.walk()}
    html = f"<!doctype html>{root}"
    shown = post("resolve", {"page": {"html": html}, "description": CONTROLS, "syntax": "SYNTAX_CSS", "all": True})
    tree, matches = LexborHTMLParser(html), shown.get("matches", [])
    chosen = random.sample(matches, min(len(matches), TARGETS_PER_PAGE))
    targets = {mark: match for match in chosen for mark in marks(tree, {"matches": [match]}) if mark}
    for mutation in MUTATIONS:
        # Each mutation starts from fresh pins, which no earlier heal has changed.
        shared = {"url": "https://site.example/", "namespace": f"{path.name} {mutation.__name__}"}
        for mark, match in targets.items():
            pin = {"page": {"html": html}, "description": f"zq{mark}x", "selector": match["selector"]}
            post("pin", shared | pin)
        mutation(mutated := root.copy(), set(targets), random)
        page = f"<!doctype html>{mutated}"
        questions = [{"description": f"zq{mark}x"} for mark in targets]
        batch = post("resolve-batch", {"shared": shared | {"page": {"html": page}}, "questions": questions})
        tree = LexborHTMLParser(page)
        for (mark, match), response in zip(targets.items(), batch.get("responses", []), strict=True):
            found = marks(tree, response)
            if not found:
                result = "refused"
            elif found == [mark]:
                result = "found"
            else:
                result = "same link" if is_same_link(elements[mark], elements.get(found[0] or "")) else "wrong"
            got = [(one["selector"], one.get("name")) for one in response.get("matches", [])] or response["outcome"]
            yield mutation.__name__, result, f"{path.name} {match['selector']} {match.get('name')!r}: {got}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--binary", default="target/release/selectord")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, default=6000)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    sys.setrecursionlimit(5000)

    paths = sorted(options.folder.glob("*.html"))
    Random(options.seed).shuffle(paths)
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    pages = 0
    with daemon(options.binary) as post:
        while paths and tally["all"].total() < options.trials:
            pages, path = pages + 1, paths.pop()
            for mutation, result, detail in try_page(post, path, Random(f"{options.seed} {path.name}")):
                survives = mutation != remove.__name__
                for row in [mutation, "all", *(["survivors"] if survives else [])]:
                    tally[row][result] += 1
                if options.misses and (result == "wrong" or (result == "refused" and survives)):
                    print(result, mutation, detail)

    results = ["found", "same link", "refused", "wrong"]
    print(f"{pages:3} pages ", *(f"{name:>10}" for name in ["trials", *results]))
    for row in [*(mutation.__name__ for mutation in MUTATIONS), "survivors", "all"]:
        print(f"{row:10}", f"{tally[row].total():10}", *(f"{tally[row][result]:10}" for result in results))
    survivors, everything = tally["survivors"], tally["all"]
    print(f"survivors found: {survivors['found'] / survivors.total():.2%}", end="; ")
    reached = survivors["found"] + survivors["same link"]
    print(f"with another link to the same address: {reached / survivors.total():.2%}")
    print(f"wrong: {everything['wrong'] / everything.total():.2%}")


if __name__ == "__main__":
    main()
