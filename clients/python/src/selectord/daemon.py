"""Finds the `selectord` binary, and has it find or start the shared daemon."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from importlib import metadata

from selectord.errors import DaemonUnavailable
from selectord.v1 import resolution_pb2 as pb

_START_SECONDS = 60


def find_binary() -> str:
    """$SELECTORD_BIN, or else the wheel's own binary, or else the one on PATH."""
    found = os.environ.get("SELECTORD_BIN") or _installed_binary() or shutil.which("selectord")
    if not found:
        raise DaemonUnavailable("no selectord binary: put it on PATH, or set SELECTORD_BIN or SELECTORD_ADDRESS")
    return found


def attach(arguments: Sequence[str]) -> tuple[str, pb.Chain]:
    """The address of the daemon that `selectord daemon ARGUMENTS` names, and the chain to ask of it."""
    binary = find_binary()
    try:
        done = subprocess.run(
            [binary, "daemon", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_START_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DaemonUnavailable(f"could not run {binary}: {error}") from error
    if done.returncode != 0:
        raise DaemonUnavailable(f"the daemon did not start: {done.stderr.strip()}")
    found = json.loads(done.stdout)
    return found["address"], pb.Chain(models=found["models"], without_ranker=found["withoutRanker"])


def _installed_binary() -> str | None:
    try:
        files = metadata.files("selectord") or []
    except metadata.PackageNotFoundError:
        return None
    return next((str(file.locate()) for file in files if file.name in ("selectord", "selectord.exe")), None)
