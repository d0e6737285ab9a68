"""The servers that the tests put on loopback: a web site, a daemon of their own, and a relay that can be cut."""

import contextlib
import json
import mimetypes
import os
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

CLIENTS = Path(__file__).parents[2]
BINARY = os.environ["SELECTORD_BIN"]


def eventually(condition, seconds=20):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.01)
    return result


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        with contextlib.suppress(ConnectionError):
            if path in self.server.routes:
                return self.server.routes[path](self)
            files = (folder / path.lstrip("/") for folder in self.server.folders)
            if file := next((file for file in files if file.is_file()), None):
                return self.reply(file.read_bytes(), headers={"Content-Type": mimetypes.guess_type(file)[0]})
            return self.reply("<h1>Not found</h1>", 404)

    do_POST = do_GET

    def reply(self, body, status=200, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves the shared test pages, and `routes`: functions of the request, by path."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = {}
        self.folders = [CLIENTS / "testing/pages"]
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"

    def page(self, html, path="/", host="127.0.0.1", headers=None):
        self.routes[path] = lambda request: request.reply(f"<!doctype html>{html}", headers=headers)
        return self.url(path, host)

    def model(self, candidates):
        """Makes this site an OpenAI-compatible model with one answer. Gives its name, and the list of its prompts."""
        prompts = []

        def complete(request):
            prompts.append(request.body.decode())
            message = {"role": "assistant", "content": json.dumps({"candidates": candidates})}
            reply = {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
            request.reply(json.dumps(reply), headers={"Content-Type": "application/json"})

        self.routes["/v1/chat/completions"] = complete
        return f"mock@{self.url('/v1')}", prompts


class Daemon:
    """A daemon that the test owns, and so may kill."""

    def __init__(self, data_dir, *flags):
        self._file = data_dir / "address"
        self._command = [BINARY, "serve", "--listen=127.0.0.1:0", f"--data-dir={data_dir}", "--idle-exit=300", *flags]
        self.start()

    def start(self):
        self._file.unlink(missing_ok=True)
        self._process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        self.address = eventually(lambda: self._file.exists() and self._file.read_text().strip())

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Relay:
    """Passes connections on to a daemon, wherever it now listens."""

    def __init__(self, daemon):
        self._daemon = daemon
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._open = []
        self.is_cut = False
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        while self._open:
            _hang_up(self._open.pop())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        _hang_up(self._listener)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.socket()
                if self.is_cut or far.connect_ex(("127.0.0.1", int(self._daemon.address.split(":")[1]))):
                    _hang_up(near, far)
                    continue
                self._open += [near, far]
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=_pump, args=ends, daemon=True).start()


def _pump(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    _hang_up(source, sink)


def _hang_up(*sockets):
    for one in sockets:
        with contextlib.suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)
        one.close()
