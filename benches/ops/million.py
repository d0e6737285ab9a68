"""A million entries beside a thousand: the time of a hit, and of listing and clearing one site of a thousand.

The two daemons are asked in turns, so that both meet the same machine. Times are a client's, over JSON.
"""

import json
import random
import statistics
import sys
import time

from servers import FORM, Daemon, question, selector

PER_SITE = 1000
SITES_PER_IMPORT = 20
HITS = 3000


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def url(site):
    return f"https://site{site}.example"


def filled(sites):
    daemon = Daemon(settings=f"cache.max_entries = {2 * sites * PER_SITE}")
    call = daemon.caller()
    call("pin", question("DESCRIPTION", url(0), selector="#save"))
    line = json.loads(call("admin/export", {})["contents"])
    call("admin/clear", {"pins": True})
    for first in range(0, sites, SITES_PER_IMPORT):
        places = (url(site) for site in range(first, min(sites, first + SITES_PER_IMPORT)))
        entries = ({**line, "origin": place, "description": f"xq{n}"} for place in places for n in range(PER_SITE))
        call("admin/import", {"contents": "\n".join(map(json.dumps, entries))})
    daemon.kill()
    _, took = timed(daemon.start)
    size = sum(file.stat().st_blocks * 512 for file in daemon.data_dir.rglob("*"))
    print(f"{sites * PER_SITE:,} entries: {size / 1e6:.0f} MB on disk; opens in {took:.2f} s after a kill")
    return daemon


sites = (int(sys.argv[1]) if sys.argv[1:] else 1_000_000) // PER_SITE
large, small, dice = filled(sites), filled(1), random.Random(1)
stats, took = timed(large.caller(), "admin/stats", {})
print(f"stats counts {int(stats['entries']):,} entries in {took:.1f} s")

sides = [(small.caller(), 1), (large.caller(), sites)]
times = {"a random entry, on a page that is new": ([], []), "the same request again": ([], [])}
for turn in range(HITS):
    for side, (call, count) in enumerate(sides):
        request = question(f"xq{dice.randrange(PER_SITE)}", url(dice.randrange(count)), f"{FORM}<!-- {turn} -->")
        for samples in times.values():
            reply, took = timed(call, "resolve", request)
            assert (reply["source"], selector(reply)) == ("SOURCE_CACHE", "#save"), reply
            samples[side].append(took)
ratios = []
for name, samples in times.items():
    few, many = (1e6 * statistics.median(side) for side in samples)
    ratios.append(many / few)
    print(f"hit on {name}: median {few:.0f} µs, and {many:.0f} µs in the large cache: {many / few:.2f} times")

call, site = large.caller(), url(sites // 2)
listed, listing = timed(lambda: list(call.entries(origin=site)))
cleared, clearing = timed(call, "admin/clear", {"filter": {"origin": site}, "pins": True})
assert len(listed) == int(cleared["removed"]) == PER_SITE
print(f"one site: listed in {listing:.3f} s, cleared in {clearing:.3f} s; peak memory {large.megabytes('VmHWM')} MB")
sys.exit(max(ratios) > 1.5 or max(listing, clearing) >= 1)
