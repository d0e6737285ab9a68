"""Makes every kind of durable write, and keeps what the daemon acknowledged, to hold it to that later."""

import collections
import itertools
import json

from servers import question

IMPORTED_TOGETHER = 5


class Ledger:
    def __init__(self):
        self.pins, self.cleared, self.imports, self.keys = set(), set(), set(), set()
        self._numbers = itertools.count()

    def __str__(self):
        counts = {"pins": self.pins, "clears": self.cleared, "imports": self.imports, "idempotency keys": self.keys}
        return ", ".join(f"{len(items):,} {name}" for name, items in counts.items())

    def write(self, call):
        """Writes until a call fails, and raises that failure."""
        while True:
            name = f"n{next(self._numbers)}"
            call("pin", question(name, "https://kept.example/", selector="#save"))
            self.pins.add(name)
            call("begin-action", {"key": name, "action": "click Save"})
            self.keys.add(name)
            lines = {f"{name} {line}|imported.example": "#save" for line in range(IMPORTED_TOGETHER)}
            call("admin/import", {"contents": json.dumps(lines)})
            self.imports.add(name)
            call("pin", question(name, "https://cleared.example/", selector="#save"))
            call("admin/clear", {"filter": {"origin": "https://cleared.example", "description": name}, "pins": True})
            self.cleared.add(name)
            call("resolve", question("Save button", f"https://{name}.example/"))

    def losses(self, call):
        """What was acknowledged and does not hold, and imports that hold only in part."""

        def held(origin):
            return [entry["description"] for entry in call.entries(origin=origin)]

        def is_new(key):
            return "ticket" in call("begin-action", {"key": key, "action": "click Save"})

        imported = collections.Counter(description.split()[0] for description in held("imported.example"))
        return [
            *(f"pin {name}" for name in self.pins - set(held("https://kept.example"))),
            *(f"clear {name}" for name in self.cleared & set(held("https://cleared.example"))),
            *(f"import {name}" for name in self.imports | set(imported) if imported[name] != IMPORTED_TOGETHER),
            *(f"key {key}" for key in self.keys if is_new(key)),
        ]
