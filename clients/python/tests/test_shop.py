"""Whatever breaks around the click on Buy, a retry with the same key never makes a second order."""

import itertools
import queue
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from servers import Daemon, Relay

FAULTS = ("cut the daemon's connection", "kill the daemon", "kill the client", "cut the shop's connection")
POINTS = (
    "before BeginAction",
    "after BeginAction",
    "after Resolve",
    "order received",
    "before FinishAction",
    "after FinishAction",
)
RETRIES = 2


class Shop:
    """Counts every order, and knows nothing of keys."""

    def __init__(self, site, events):
        self.orders = Counter()
        self.is_cut = False
        self._events = events
        self.url = site.page("""<form method=post action=/buy><input type=hidden name=run><button>Buy</button></form>
            <script>document.forms[0].run.value = location.search.slice(1)</script>""")
        site.page("<h1>Thank you</h1>", "/thanks")
        site.routes["/buy"] = self._buy

    def _buy(self, request):
        if not self.is_cut:
            self.orders[int(request.body.removeprefix(b"run="))] += 1
            seen = threading.Event()
            self._events.put(("order received", seen.set))
            seen.wait(10)
        if self.is_cut:
            # After no byte at all, Chromium may itself send a request again.
            request.wfile.write(b"HTTP/1.0 303 See Other\r\nLocation: /a\r\nLocation: /b\r\n")
        else:
            request.reply("", 303, {"Location": "/thanks"})


class Buyer:
    def __init__(self, address, events):
        command = [sys.executable, Path(__file__).parent / "apps/buyer.py", address]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, bufsize=0, **pipes)
        threading.Thread(target=self._listen, args=(events,), daemon=True).start()

    def say(self, line=""):
        self.process.stdin.write(f"{line}\n".encode())

    def _listen(self, events):
        for line in self.process.stdout:
            events.put((line.decode().strip(), self.say))
        events.put(("ended killed", None))


class Trial:
    def __init__(self, site, daemon, relay):
        self._events = queue.Queue()
        self._daemon, self._relay = daemon, relay
        self.shop = Shop(site, self._events)
        self.buyer = Buyer(relay.address, self._events)

    def buy(self, run, fault=None, point=None, delay=0):
        """One attempt. With a delay, the fault strikes while the next step is under way."""
        self.buyer.say(f"{self.shop.url}?{run} order-{run}")
        while True:
            event, go_on = self._events.get(timeout=60)
            if event.startswith("ended"):
                break
            strikes = event == point
            if strikes and not delay:
                self._strike(fault)
            if self.buyer.process.poll() is None or event == "order received":
                go_on()
            if strikes and delay:
                time.sleep(delay)
                self._strike(fault)
            point = None if strikes else point
        assert point is None, f"it never came to {point}"
        self._mend(fault, event)
        return event.removeprefix("ended ")

    def _strike(self, fault):
        if fault == "kill the client":
            self.buyer.process.kill()
            self.buyer.process.wait()
        elif fault == "kill the daemon":
            self._daemon.kill()
        elif fault == "cut the daemon's connection":
            self._relay.cut()
        else:
            self.shop.is_cut = True

    def _mend(self, fault, event):
        self._relay.is_cut = self.shop.is_cut = False
        if fault == "kill the daemon":
            self._daemon.start()
        elif fault == "kill the client":
            while event != "ended killed":
                event, _ = self._events.get(timeout=60)
            self.buyer = Buyer(self._relay.address, self._events)


@pytest.mark.timeout(1800)
def test_never_two_orders(site, tmp_path, pytestconfig):
    cases = list(itertools.product(POINTS, FAULTS))
    endings = {}
    with Daemon(tmp_path) as daemon, Relay(daemon) as relay:
        trial = Trial(site, daemon, relay)
        for run in range(pytestconfig.getoption("shop_runs")):
            point, fault = cases[run % len(cases)]
            delay = random.Random(run).uniform(0, 0.01 if "before" in point else 0.06) * (run >= len(cases))
            endings[run] = [trial.buy(run, fault, point, delay), *(trial.buy(run) for _ in range(RETRIES))]
        trial.buyer.process.communicate(timeout=30)

    orders = trial.shop.orders
    print(Counter((ending[-1], f"{orders[run]} orders") for run, ending in endings.items()))
    assert max(orders.values()) == 1
    for run, ending in endings.items():
        assert ending[-1] in ("done", "uncertain")
        assert "done" not in ending or orders[run] == 1
