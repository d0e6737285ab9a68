"""Whole processes: the command line beside a Scrapling script, MCP, the bulk commands, and growth with size."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from lookups import time_daemon
from timing import BINARY, Case, Measurement, median_ms

SCRAPLING_SCRIPT = """
import sys
from scrapling.parser import Selector
found = Selector(open(sys.argv[1], encoding="utf-8").read()).find_by_text(sys.argv[2])
print(found.generate_css_selector if found else "not found")
"""
SCRIPT_ROUNDS = 3
# A parent's memory counts in its child's peak, so GNU time, not this process, is the parent.
PEAK = ["/usr/bin/time", "--format=%M"]
SITES = count()


def run(*arguments: object) -> bytes:
    return subprocess.check_output([str(argument) for argument in arguments], stderr=subprocess.DEVNULL)


def command_line(case: Case, rounds: int, scratch: Path) -> Iterator[Measurement]:
    """Each call names a new site, so that it parses, ranks and stores."""
    resolve = [BINARY, "resolve", case.file, case.description, "--data-dir", scratch / "cli", "--url"]
    try:
        ours = median_ms(lambda: run(*resolve, f"https://site{next(SITES)}.example/"), rounds)
    except subprocess.CalledProcessError:
        return
    script = median_ms(lambda: run(sys.executable, "-c", SCRAPLING_SCRIPT, case.file, case.name), SCRIPT_ROUNDS)
    yield Measurement(case.file.stem, "cli", ours, "Scrapling script", script)


def mcp(case: Case, rounds: int, data_dir: Path) -> Iterator[Measurement]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([BINARY, "mcp", "--data-dir", data_dir], **pipes) as server:

        def line(method: str, **message: object) -> bytes:
            return json.dumps({"jsonrpc": "2.0", "method": method, **message}).encode() + b"\n"

        def call(request: bytes) -> None:
            server.stdin.write(request)
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
            if "result" not in reply or reply["result"].get("isError"):
                raise RuntimeError(reply)

        client = {"name": "benchmark", "version": "1"}
        call(
            line("initialize", id=1, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        )
        server.stdin.write(line("notifications/initialized"))
        arguments = {"html": case.file.read_text(), "description": case.description}
        request = line("tools/call", id=2, params={"name": "resolve", "arguments": arguments})
        yield Measurement(case.file.stem, "mcp hit by html", median_ms(lambda: call(request), rounds))


def table(rows: int) -> str:
    row = '<tr><td>Parcel {0}</td><td>{0} kg</td><td><a href="/parcels/{0}">Edit</a> <button>Delete</button></td></tr>'
    return f"<!doctype html><body><table>{''.join(row.format(number) for number in range(rows))}</table></body>"


def growth(case: Case, address: str, rounds: int, scratch: Path) -> Iterator[Measurement]:
    """A first resolution's time, and the memory that it needs above that for a one-row table."""
    html = case.file.read_text()
    body = html[html.find("<body") : html.rfind("</body")]
    needle = "<button>Recalibrate widgets</button>"
    families: dict[str, tuple[Callable[[int], str], str]] = {
        "page": (lambda times: f"<!doctype html>{body * times}{needle}</body>", "Recalibrate widgets button"),
        "table": (lambda times: table(1000 * times), "Delete for Parcel 777"),
    }
    file = scratch / "grown.html"

    def peak_kb(markup: str, description: str) -> float:
        file.write_text(markup)
        command = [*PEAK, BINARY, "resolve", file, description, "--data-dir", scratch / f"peak{next(SITES)}"]
        return float(subprocess.run(command, check=True, capture_output=True).stderr.split()[-1])

    floor = peak_kb(table(1), "Delete")
    for family, (markup, description) in families.items():
        sizes = []
        for times in (10, 1):
            memory = (peak_kb(markup(times), description) - floor) / 1024
            sizes.append((time_daemon(address, rounds, file, description, None)["first"], memory))
        yield Measurement("", f"ten times the {family}", sizes[0][0], "once", sizes[1][0])
        yield Measurement("", f"ten times the {family}, memory", sizes[0][1], "once", sizes[1][1])


def bulk(scratch: Path) -> Iterator[Measurement]:
    """Export, import and check, of 100 and of 10,000 entries, a hundred to a page."""
    page, recorded = scratch / "parcels.html", scratch / "recorded"
    page.write_text(table(100))
    descriptions = [f"Edit for Parcel {number}" for number in range(100)]
    fixtures, pages = scratch / "fixtures.jsonl", []
    for sites in (1, 100):
        for site in range(len(pages), sites):
            url = f"https://site{site}.example/parcels"
            run(BINARY, "resolve", page, *descriptions, "--url", url, "--data-dir", recorded)
            pages.append(f"{url}={page}")
        fixtures.write_bytes(run(BINARY, "cache", "export", "--data-dir", recorded))
        works = {
            "export": lambda: run(BINARY, "cache", "export", "--data-dir", recorded),
            "import": lambda: run(BINARY, "cache", "import", fixtures, "--data-dir", scratch / f"into{next(SITES)}"),
            "check": lambda: run(BINARY, "check", fixtures, *pages),
        }
        for work, call in works.items():
            yield Measurement("", f"{work} {100 * sites:,} entries", median_ms(call, SCRIPT_ROUNDS))
