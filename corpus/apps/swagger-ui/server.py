"""Serves a folder, and the API of `openapi.yaml` from memory. It checks no credentials. Usage: FOLDER PORT"""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

TABLES: dict[str, list[dict[str, Any]]] = {
    "stations": [{"id": 1, "name": "Mill Quay", "docks": 18}, {"id": 2, "name": "Old Market", "docks": 24}],
    "bikes": [
        {"id": 7, "model": "Heron", "status": "docked", "battery": 82},
        {"id": 8, "model": "Plover", "status": "rented", "battery": 41},
    ],
    "rentals": [{"id": 31, "bikeId": 8, "rider": "Ines Varga", "startedAt": "2024-05-06T08:15:00Z"}],
}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path.startswith(("/v2/", "/sandbox/")):
            self.answer()
        else:
            super().do_GET()

    def answer(self) -> None:
        try:
            status, value = self.apply()
        except (LookupError, StopIteration):
            status, value = 404, {"message": "Not found"}
        except (TypeError, ValueError):
            status, value = 400, {"message": "The body is not a JSON object"}
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    do_POST = do_PUT = do_DELETE = answer

    def apply(self) -> tuple[int, object]:
        url = urlsplit(self.path)
        table, *key = url.path.split("/")[2:]
        rows = TABLES[table]
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.command == "POST":
            rows.append(body | {"id": max((row["id"] for row in rows), default=0) + 1})
            return 201, rows[-1]
        if not key:
            query = dict(parse_qsl(url.query))
            found = [row for row in rows if query.get("status") in (None, row.get("status"))]
            return 200, found[: int(query.get("limit", 20))]
        row = next(row for row in rows if str(row["id"]) == key[0])
        row.update(body)
        if self.command == "DELETE":
            rows.remove(row)
        return 200, row


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), partial(Handler, directory=sys.argv[1])).serve_forever()
