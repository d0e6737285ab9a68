"""What the drivers start on loopback: daemons, a Redis and a model. Each stops when the driver exits."""

import atexit
import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LOST = (OSError, http.client.HTTPException)
FORM = '<a id="help" href="/help">Help</a> <button id="save">Save</button> <button id="delete">Delete</button>'


def scratch(parent=None):
    path = tempfile.mkdtemp(prefix="selectord-ops-", dir=parent)
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return Path(path)


def spawn(command, **options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SELECTORD_")}
    process = subprocess.Popen(command, env=environment, **options)
    atexit.register(process.kill)
    return process


def question(description, url="https://shop.example/", html=FORM, **fields):
    return {"url": url, "description": description, "page": {"html": html}, **fields}


def selector(reply):
    return reply["matches"][0]["selector"] if "matches" in reply else None


class Refused(Exception):
    def __init__(self, reply):
        super().__init__(reply["error"])
        self.kind = reply["kind"].removeprefix("ERROR_KIND_")

    def allow(self, *kinds):
        if self.kind not in kinds:
            raise self


class Caller:
    """One connection to the JSON API."""

    def __init__(self, address):
        self._connection = http.client.HTTPConnection(address, timeout=600)

    def __call__(self, route, request):
        body = request if isinstance(request, bytes) else json.dumps(request).encode()
        self._connection.request("POST", f"/v1/{route}", body, {"content-type": "application/json"})
        response = self._connection.getresponse()
        reply = json.load(response)
        if response.status != 200:
            raise Refused(reply)
        return reply

    def get(self, path):
        self._connection.request("GET", path)
        return self._connection.getresponse().read().decode()

    def entries(self, **fields):
        token = ""
        while token is not None:
            page = self("admin/list", {"filter": fields, "pageSize": 1000, "pageToken": token})
            yield from page.get("entries", [])
            token = page.get("nextPageToken")


class Daemon:
    def __init__(self, *flags, data_dir=None, settings="", launcher=()):
        self.data_dir = data_dir or scratch()
        home = scratch()
        (home / "selectord.toml").write_text(settings)
        self._log = home / "log"
        self._command = [*launcher, os.environ["SELECTORD_BIN"], "serve", "--listen=127.0.0.1:0", *flags]
        self._command += [f"--data-dir={self.data_dir}", f"--config={home / 'selectord.toml'}"]
        self.start()

    def start(self):
        with self._log.open("w") as log:
            self._process = spawn(self._command, stderr=log)
        while not (listening := re.search(r"listening address=(\S+) ", self._log.read_text())):
            assert self._process.poll() is None, f"the daemon did not start: {self._log.read_text()}"
            time.sleep(0.005)
        self.address = listening[1]

    def caller(self):
        return Caller(self.address)

    def kill(self):
        assert self._process.poll() is None, f"the daemon had died: {self._log.read_text()[-2000:]}"
        self._process.kill()
        self._process.wait()

    def megabytes(self, field="VmRSS"):
        """Resident memory now, or with VmHWM at its peak."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return round(int(re.search(rf"{field}:\s+(\d+)", status)[1]) * 1024 / 1e6)


class Redis:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url, self._directory = f"redis://127.0.0.1:{self._port}", scratch()
        self.start()

    def start(self):
        settings = f"--bind 127.0.0.1 --port {self._port} --appendonly yes --appendfsync always".split()
        self._process = spawn(["redis-server", *settings], cwd=self._directory, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self._process.stdout), "Redis did not start"

    def kill(self):
        self._process.kill()
        self._process.wait()


class Model(ThreadingHTTPServer):
    """An OpenAI-compatible server that proposes what `answer` makes of each request's messages."""

    def __init__(self, answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
                content = json.dumps({"candidates": answer(messages)})
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.flag = f"--model=scripted@http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()
