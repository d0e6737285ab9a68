"""Three daemons on one Redis that is killed and restarted in the middle: no wrong answer, and no stale hit.

Each client pins a description that nothing else could answer, on one daemon, and asks all three; then it clears the
pin on another, and asks all three again.
"""

import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from servers import Daemon, Redis, Refused, question, selector

CLIENTS = 6
OUTAGE_SECONDS = 3

seconds = int(sys.argv[1]) if sys.argv[1:] else 30
redis = Redis()
daemons = [Daemon(f"--store={redis.url}") for _ in range(3)]
end = time.monotonic() + seconds
phase = "before"


def client(number):
    calls, dice, seen = [daemon.caller() for daemon in daemons], random.Random(number), Counter()
    request = question(f"xq{number}")

    def write(route, body):
        while True:
            try:
                return dice.choice(calls)(route, body)
            except Refused as refusal:
                refusal.allow("STORE_FAILED")
                seen["writes refused"] += 1
                ask(question("Help link"), "#help", "wrong")

    def ask(body, expected, fault):
        for call in calls:
            reply = call("resolve", body)
            is_uncached = "warnings" in reply
            seen["answers, uncached with a warning" if is_uncached else f"answers {phase} the restart"] += 1
            seen[fault] += selector(reply) != expected and not (is_uncached and selector(reply) is None)

    while time.monotonic() < end:
        target = dice.choice(["#save", "#delete"])
        write("pin", {**request, "selector": target})
        ask(request, target, "wrong")
        ask(request, target, "wrong")
        write("admin/clear", {"filter": {"description": request["description"]}, "pins": True})
        seen["clears"] += 1
        ask(request, None, "stale")
    return seen


with ThreadPoolExecutor(CLIENTS) as pool:
    clients = pool.map(client, range(CLIENTS))
    time.sleep(seconds / 2)
    redis.kill()
    time.sleep(OUTAGE_SECONDS)
    phase = "after"
    redis.start()
    total = Counter()
    for seen in clients:
        total.update(seen)

print("; ".join(f"{name}: {count:,}" for name, count in sorted(total.items())))
sys.exit(bool(total["wrong"] or total["stale"] or not total["answers after the restart"]))
