"""Each limit, exceeded under a cap of 1 GiB of memory: a refusal within a second, and the next request succeeds."""

import json
import sys
import time

from servers import Daemon, Refused, question, selector

MIB = 1 << 20
LONG = "word " * 10_000
NESTED = "<div>" * 400 + "<p>x</p>" * 20_000


def page(html, description="Help link", **fields):
    return "resolve", question(description, html=html, **fields)


def digest(depths, **fields):
    columns = {name: [0] * len(depths) for name in ("flags", "attributeCounts")}
    tree = {"strings": "\0div", "depths": depths, "names": [0] + [1] * (len(depths) - 1), **columns, **fields}
    return "resolve", {"description": "Help link", "page": {"digest": tree}}


REFUSED = {
    "page bytes": lambda: page("x" * 33 * MIB),
    "request bytes": lambda: page("x" * 200 * MIB),
    "depth": lambda: page("<div>" * 6_000_000),
    "depth, by formatting tags": lambda: page("".join(f"<p><b id={n}>" for n in range(1_000_000))),
    "attributes": lambda: page("<p " + " ".join(f"a{n}" for n in range(3_000_000)) + ">"),
    "nodes": lambda: page("<br>" * 8_000_000),
    "description": lambda: ("resolve", question(LONG)),
    "within": lambda: ("resolve", question("Help link", within=LONG)),
    "variable": lambda: ("resolve", question("%a%", variables={"a": LONG})),
    "namespace": lambda: ("resolve", question("Help link", namespace=LONG)),
    "questions in a batch": lambda: ("resolve-batch", {"shared": question(""), "questions": [{}] * 101}),
    "parts of a message": lambda: digest([0], frames=[{}] * 5_000_000),
    "digest depth": lambda: digest(list(range(100_000))),
    "values in JSON": lambda: digest([0] + [1] * 4_000_000),
    "malformed digest": lambda: digest([0, 1, 7], attributes=[9, 9]),
    "nested CSS": lambda: ("resolve", question(":is(" * 390 + "a" + ")" * 390, syntax="SYNTAX_CSS")),
    "nested XPath": lambda: ("resolve", question("(" * 990 + "//a" + ")" * 990, syntax="SYNTAX_XPATH")),
    "costly XPath": lambda: page(NESTED, "//*[count(//*[count(//*) > 1]) > 1]"),
}
# These need only be bounded: an answer will do as well as a refusal.
BOUNDED = {
    "costly CSS": lambda: page(NESTED, "div:has(div div p ~ p ~ i) div :not(:has(~ p ~ i)) ~ p", syntax="SYNTAX_CSS"),
    "aria-labelledby cycle": lambda: page(
        "".join(f'<button id=b{n} aria-labelledby="b{(n + 1) % 5000} b{n}">x</button>' for n in range(5000))
    ),
}

daemon = Daemon(launcher=["prlimit", f"--data={1024 * MIB}"])
has_failed = False
for name, make in {**REFUSED, **BOUNDED}.items():
    route, request = make()
    body, call = json.dumps(request).encode(), daemon.caller()
    started, is_refused = time.perf_counter(), False
    try:
        result = call(route, body)["outcome"]
    except Refused as refusal:
        result, is_refused = f"{refusal.kind}: {refusal}", refusal.kind != "INTERNAL"
    took = time.perf_counter() - started
    assert selector(daemon.caller()("resolve", question("Help link"))) == "#help"
    is_met = took < 1 and (is_refused or name in BOUNDED)
    has_failed |= not is_met
    print(f"{'ok  ' if is_met else 'FAIL'} {name:26} {1000 * took:5.0f} ms  {result[:110]}")
print(f"peak memory {daemon.megabytes('VmHWM')} MB")
sys.exit(has_failed)
