"""256 clients with mixed pages: memory levels off, and health checks answer.

A client sends a page, half the time with a change that makes it new to the daemon, and asks more about it by its
digest id.
"""

import json
import random
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from servers import Daemon, Refused

CLIENTS = 256
MOST_MEGABYTES = 400
DESCRIPTIONS = ["Sign in button", "search box", "email field", "next page", "first link", "form button", "(//a)[2]"]

seconds = int(sys.argv[2]) if sys.argv[2:] else 600
pages = [json.dumps(file.read_text(errors="replace")).encode() for file in sorted(Path(sys.argv[1]).glob("*.html"))]
daemon = Daemon()
end = time.monotonic() + seconds


def client(number):
    call, dice, seen = daemon.caller(), random.Random(number), Counter()
    while time.monotonic() < end:
        site = dice.randrange(len(pages))
        change = f"<!-- {dice.random()} -->" if dice.random() < 0.5 else ""
        page = b'{"html": %s%s"}' % (pages[site][:-1], change.encode())
        try:
            for description in dice.choices(DESCRIPTIONS, k=4):
                body = b'{"url": "https://site%d.example/", "description": "%s", "page": %s}'
                reply = call("resolve", body % (site, description.encode(), page))
                page = json.dumps({"digestId": reply["digestId"]}).encode()
                seen["answered"] += 1
        except Refused as refusal:
            refusal.allow("OVERLOADED", "DIGEST_EXPIRED")
            seen[refusal.kind] += 1
            time.sleep(dice.uniform(0.05, 0.5) if refusal.kind == "OVERLOADED" else 0)
    return seen


with ThreadPoolExecutor(CLIENTS) as pool:
    clients, probe = pool.map(client, range(CLIENTS)), daemon.caller()
    memory, health = [], []
    while time.monotonic() < end:
        time.sleep(1)
        started = time.perf_counter()
        assert probe.get("/healthz") == "ok\n"
        health.append(1000 * (time.perf_counter() - started))
        memory.append(daemon.megabytes())
    total = sum(clients, Counter())

sizes, tenth, peak = [len(page) / 1000 for page in pages], max(1, len(memory) // 10), daemon.megabytes("VmHWM")
print(f"{len(pages)} pages: median {statistics.median(sizes):.0f} KB, largest {max(sizes):.0f} KB; {dict(total)}")
print("most MB in each tenth of the run:", [max(memory[at : at + tenth]) for at in range(0, len(memory), tenth)])
print(f"peak {peak} MB; health: median {statistics.median(health):.1f} ms, slowest {max(health):.0f} ms")
sys.exit(peak >= MOST_MEGABYTES)
