"""What a recipe works with: a folder of its own, package managers, and servers on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

# Saves the tab's present screen under a name.
Freeze = Callable[[str], None]
Argument = str | Path
START_SECONDS = 300


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Site:
    """One installation of an application.

    `source` is the recipe's folder, `folder` keeps what is installed, and `data` is emptied before each start.
    """

    def __init__(self, source: Path, folder: Path) -> None:
        self.source = source
        self.folder = folder
        self.data = folder / "data"
        folder.mkdir(parents=True, exist_ok=True)

    def _environment(self, more: Mapping[str, str] | None) -> dict[str, str]:
        path = [self.folder / "venv/bin", self.folder / "node_modules/.bin", os.environ["PATH"]]
        return {**os.environ, "PATH": os.pathsep.join(map(str, path)), "TZ": "UTC", **(more or {})}

    def run(self, *command: Argument, env: Mapping[str, str] | None = None, stdin: str = "") -> None:
        """Runs a command in the site's folder, with the programs of `pip` and `npm` on PATH."""
        subprocess.run(command, cwd=self.folder, env=self._environment(env), input=stdin, text=True, check=True)

    def pip(self, *requirements: str) -> None:
        self.run(sys.executable, "-m", "venv", "venv")
        self.run("pip", "install", "--quiet", "--disable-pip-version-check", *requirements)

    def npm(self, *packages: str) -> None:
        flags = ["--prefix", ".", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        self.run("npm", "install", *flags, *packages)

    def apt(self, *packages: str) -> None:
        """Installs Debian's packages on the machine, which needs root."""
        flags = ["-qq", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=900"]
        self.run("apt-get", "install", *flags, *packages, env={"DEBIAN_FRONTEND": "noninteractive"})

    @contextlib.contextmanager
    def server(self, port: int, *command: Argument, env: Mapping[str, str] | None = None) -> Iterator[str]:
        """Runs a server that listens on `port` of loopback, and yields its URL."""
        log_path = self.folder / f"{Path(command[0]).name}.log"
        with log_path.open("w") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=self._environment(env), stdout=log, stderr=log, start_new_session=True
            )
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{command[0]} did not start; see {log_path}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()

    def files(self, root: Path) -> contextlib.AbstractContextManager[str]:
        """Serves a folder of static files."""
        port = free_port()
        return self.server(port, sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", root, str(port))

    def bundle(self, entry: str) -> contextlib.AbstractContextManager[str]:
        """Bundles a single-page application of the recipe's folder with the site's esbuild, and serves it."""
        flags = ["--bundle", "--jsx=automatic", "--format=esm", "--minify", "--log-level=error"]
        flags += [f"--loader:.{kind}=file" for kind in ("eot", "svg", "ttf", "woff", "woff2")]
        modules = {"NODE_PATH": str(self.folder / "node_modules")}
        self.run("esbuild", self.source / entry, f"--outfile={self.data}/app.js", *flags, env=modules)
        (self.data / "app.css").touch()
        shutil.copy(Path(__file__).with_name("index.html"), self.data)
        return self.files(self.data)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
