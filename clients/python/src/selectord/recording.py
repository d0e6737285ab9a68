"""Records resolutions into a fixtures file that several processes may write at once."""

import uuid
from pathlib import Path

from filelock import FileLock

from selectord.client import Client
from selectord.files import replace_file
from selectord.v1 import admin_pb2 as pb


class Recording:
    """Moves a client to a fresh namespace that starts with what the file holds."""

    def __init__(self, client: Client, path: Path) -> None:
        self._client = client
        self._path = path
        client.namespace = _fresh_namespace()
        self._seed = set(self._export(client.namespace, self._file_lines()))

    def save(self) -> None:
        """Applies to the file what this recording changed, and keeps what others wrote meanwhile."""
        mine = self._export(self._client.namespace, [])
        dropped = self._seed.difference(mine)
        added = [line for line in mine if line not in self._seed]
        scratch = _fresh_namespace()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_name(f".{self._path.name}.lock")):
            kept = [line for line in self._file_lines() if line not in dropped]
            self._import(scratch, kept)
            replace_file(self._path, "".join(self._export(scratch, added)), 0o644)
        for namespace in (scratch, self._client.namespace):
            request = pb.ClearRequest(filter=pb.Filter(namespace=namespace), pins=True)
            self._client.call("Clear", request, pb.ClearResponse)

    def _file_lines(self) -> list[str]:
        return _lines(self._path.read_text(encoding="utf-8")) if self._path.exists() else []

    def _import(self, namespace: str, lines: list[str]) -> None:
        if lines:
            request = pb.ImportRequest(contents="".join(lines), namespace=namespace)
            self._client.call("Import", request, pb.ImportResponse)

    def _export(self, namespace: str, after_importing: list[str]) -> list[str]:
        self._import(namespace, after_importing)
        request = pb.ExportRequest(filter=pb.Filter(namespace=namespace), format=pb.EXPORT_FORMAT_FIXTURES)
        return _lines(self._client.call("Export", request, pb.ExportResponse).contents)


def _fresh_namespace() -> str:
    return f"record-{uuid.uuid4().hex}"


def _lines(text: str) -> list[str]:
    # Not `splitlines`, which also cuts at characters that JSON leaves unescaped.
    return [f"{line}\n" for line in text.split("\n") if line]
