"""Runs every part of the benchmark and prints the table. Start it with `benches/run`.

Each measurement also goes to standard error as it is made.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lookups
import processes
from timing import BINARY, Case, Measurement

LIVE = Path(__file__).parent.parent / "live" / "run"
# In a browser, the time for an unchanged page is one round trip, so only larger pages have a target.
LARGE_PAGE = 1000
# The most that each work's time may be, as a share of its peer's.
TARGETS = {
    "hit by id": 1.5,
    "hit burst": 1 / 0.6,
    "hit by html": 0.5,
    "hit on changed html": 1.5,
    "first": 0.5,
    "heal": 1 / 40,
    "batch": 2.0,
    "cli": 0.1,
    **{f"ten times the {family}{what}": 12.0 for family in ("page", "table") for what in ("", ", memory")},
    **{
        f"{client} {work}": 0.5
        for client in ("python", "typescript")
        for work in ("find unchanged", "find changed", "read unchanged", "read changed")
    },
}


def live(folder: Path, pages: list[str], rounds: int, clients: str, cases: list[Case]) -> Iterator[Measurement]:
    """The browser's measurements. It picks each page's element, and adds it to `cases`."""
    command = [LIVE, f"--rounds={rounds}", f"--clients={clients}", folder, *pages]
    for line in map(json.loads, subprocess.check_output(command, text=True).splitlines()):
        work = f"{line['client']} {line['work']}"
        if work == "python find unchanged":
            file = folder / f"{line['page']}.html"
            cases.append(Case(file, line["name"], line["description"], line["css"], line["peer_ms"]))
        if work in TARGETS and line["work"] == "find unchanged" and line["elements"] <= LARGE_PAGE:
            work += ", small page"
        yield Measurement(line["page"], work, line["ms"], line["peer"], line["peer_ms"])


def measure(options: argparse.Namespace, pages: list[str], scratch: Path) -> Iterator[Measurement]:
    cases: list[Case] = []
    rounds, parts = options.rounds, options.parts.split(",")
    yield from live(options.folder, pages, rounds, "python,typescript,selenium" if "live" in parts else "python", cases)
    data_dir = scratch / "daemon"
    serve = [BINARY, "serve", "--listen=127.0.0.1:0", "--data-dir", data_dir]
    with subprocess.Popen(serve, stderr=subprocess.PIPE) as daemon:
        try:
            daemon.stderr.readline()
            address = json.loads(processes.run(BINARY, "daemon", "--data-dir", data_dir))["address"]
            lookups.warm_up(address, scratch)
            for case in cases if "daemon" in parts else []:
                yield from lookups.measure(case, address, rounds, scratch)
            if "processes" in parts:
                for case in cases:
                    yield from processes.command_line(case, rounds, scratch)
                    yield from processes.mcp(case, rounds, data_dir)
                yield from processes.growth(cases[0], address, rounds, scratch)
                yield from processes.bulk(scratch)
        finally:
            daemon.terminate()


def cell(group: list[Measurement]) -> str:
    if not group:
        return ""
    value = f"{float(f'{statistics.median(one.value for one in group):.3g}'):g}"
    if not group[0].peer:
        return value
    return f"**{statistics.median(one.value / one.peer_value for one in group):.2g}** ({value})"


def print_table(measurements: list[Measurement], named: list[str]) -> None:
    print("Ratio to the peer, then selectord's own median in ms (MB for memory).\n")
    columns = ["Work", "Peer", "Target", *named, "Other pages, median", "Pages on target"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for work in dict.fromkeys(one.work for one in measurements):
        group, target = [one for one in measurements if one.work == work], TARGETS.get(work)
        cells = [cell([one for one in group if one.page == page]) for page in named]
        cells.append(cell([one for one in group if one.page not in named]))
        met = f"{sum(one.value <= target * one.peer_value for one in group)} of {len(group)}" if target else ""
        print(f"| {' | '.join([work, group[0].peer, f'{target:.3g}' if target else '', *cells, met])} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run")
    parser.add_argument("--sample", type=int, default=20, help="how many more pages to draw from the folder")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--parts", default="live,daemon,processes")
    parser.add_argument("folder", type=Path)
    parser.add_argument("pages", nargs="*", help="pages that get a column of their own")
    options = parser.parse_intermixed_args()
    named = [page.removesuffix(".html") for page in options.pages]
    others = sorted(file.stem for file in options.folder.glob("*.html") if file.stem not in named)
    drawn = random.Random(options.seed).sample(others, min(options.sample, len(others)))
    measurements = []
    with tempfile.TemporaryDirectory() as scratch:
        for measurement in measure(options, named + drawn, Path(scratch)):
            print(json.dumps(vars(measurement)), file=sys.stderr)
            measurements.append(measurement)
    print_table(measurements, named)


main()
