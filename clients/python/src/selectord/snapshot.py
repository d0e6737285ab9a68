"""Captures a page with its frames, and sends the daemon no more of it than has changed."""

import base64
import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue

from selectord.client import Client
from selectord.driver import Driver, Interrupted
from selectord.errors import DaemonError
from selectord.v1 import page_pb2 as pb

# The keys of two length-delimited fields. Frames are joined as bytes, since the digests arrive encoded.
_DIGEST_KEY = bytes([pb.Frame.DIGEST_FIELD_NUMBER << 3 | 2])
_FRAMES_KEY = bytes([pb.DomDigest.FRAMES_FIELD_NUMBER << 3 | 2])
# A confirmation that came with the capture stands only if the daemon then answers at once.
_EARLY_SECONDS = 0.05

Path = list[dict[str, Any]]


@dataclass(frozen=True)
class Snapshot:
    """One document at one moment. Its encoded DomDigest is `own + tail`."""

    frame: Any
    version: str = ""
    url: str = ""
    own: bytes = b""
    base: str = ""
    """The version from which `splices` lead to this one."""
    splices: tuple[pb.Splice, ...] = ()
    frame_ids: tuple[tuple[int, int], ...] = ()
    """The row and lasting id of each visible frame element."""
    children: tuple[tuple[int, "Snapshot"], ...] = ()
    """The frames that were captured, by row."""
    tail: bytes = b""
    answers: dict[str, list[Path]] = field(default_factory=dict)
    """By description, what was last confirmed. The next capture for that description confirms it again."""
    early: tuple[list[Path], Any, float] | None = None
    """The paths that this capture confirmed, the result, and the time."""

    def confirmed_early(self, paths: list[Path]) -> Any:
        if self.early and self.early[0] == paths and time.monotonic() - self.early[2] < _EARLY_SECONDS:
            return self.early[1]
        return None

    def walk(self, rows: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], "Snapshot"]]:
        """Each document, with the rows of the frame elements that lead to it."""
        yield rows, self
        for row, child in self.children:
            yield from child.walk((*rows, row))


class _HasDigestId(Protocol):
    digest_id: str


Reply = TypeVar("Reply", bound=_HasDigestId)


@dataclass(frozen=True)
class _Sent:
    client: Client
    namespace: str
    snapshot: Snapshot
    digest_id: str


class View:
    """What was last captured of one page, and what the daemon holds of it."""

    def __init__(self) -> None:
        self._latest = Snapshot(None)
        self._sent: _Sent | None = None

    @staticmethod
    def of(driver: Driver) -> "View":
        # On the page itself, because a view refers to its page and would never leave a weak dictionary.
        view: View = vars(driver.root).setdefault("_selectord_view", View())
        return view

    async def capture(self, driver: Driver, *, fresh: bool, description: str) -> Snapshot:
        snapshot = self._latest = await _capture(driver, self._latest, fresh, description)
        return snapshot

    def send(self, client: Client, snapshot: Snapshot, method: str, request: Any, reply: type[Reply]) -> Reply:
        """Makes a call whose request has a `page`."""
        sent = self._sent
        if sent and (sent.client, sent.namespace) != (client, client.namespace):
            sent = None
        request.namespace = client.namespace
        message: type[Message] = reply  # type: ignore[assignment]
        while True:
            request.page.CopyFrom(_difference(sent, snapshot))
            try:
                response: Any = client.call(method, request, message)
            except DaemonError as error:
                if error.kind != "ERROR_KIND_DIGEST_EXPIRED" or sent is None:
                    raise
                sent = None
                continue
            if response.digest_id:
                self._sent = _Sent(client, client.namespace, snapshot, response.digest_id)
            answer: Reply = response
            return answer


async def _capture(driver: Driver, last: Snapshot, fresh: bool, description: str) -> Snapshot:
    expected = last.answers.get(description, [])
    arguments = (last.version, fresh, expected, driver.wants_elements, description)
    captured = await driver.run(last.frame, "capture", *arguments)
    if captured.get("whole"):
        last = Snapshot(last.frame)
    frame_ids = tuple((row, number) for row, number, _ in captured["frames"])
    early = (captured.get("paths", []), captured.get("confirmed"), time.monotonic())
    now = replace(last, url=captured["url"], frame_ids=frame_ids, early=early)
    if "patch" in captured:
        splices = tuple(pb.DigestPatch.FromString(base64.b64decode(captured["patch"])).splices)
        own = _spliced(last.own, splices)
        now = replace(now, version=captured["version"], own=own, base=last.version, splices=splices)

    known = {dict(last.frame_ids)[row]: child for row, child in last.children}
    children = []
    for row, frame_id, unchanged in captured["frames"]:
        # The daemon names a frame that is missing here as unseen.
        with contextlib.suppress(Interrupted):
            child = known.get(frame_id) or Snapshot(await driver.child_frame(now.frame, now.version, row))
            stale = fresh or not unchanged or unchanged != child.version
            child = await _capture(driver, child, fresh, description) if stale else replace(child, early=None)
            children.append((row, child))
    return replace(now, children=tuple(children), tail=b"".join(_encode_frame(*child) for child in children))


def _spliced(base: bytes, splices: tuple[pb.Splice, ...]) -> bytes:
    pieces: list[bytes] = []
    position = 0
    for splice in splices:
        pieces += (base[position : splice.offset], splice.inserted)
        position = splice.offset + splice.removed
    return b"".join((*pieces, base[position:]))


def _encode_frame(row: int, child: Snapshot) -> bytes:
    frame = pb.Frame(owner=row).SerializeToString() + _delimited(_DIGEST_KEY, child.own + child.tail)
    return _delimited(_FRAMES_KEY, frame)


def _delimited(key: bytes, contents: bytes) -> bytes:
    return key + BytesValue(value=contents).SerializeToString()[1:]


def _difference(sent: _Sent | None, now: Snapshot) -> pb.Page:
    if sent is None or (sent.snapshot.own != now.own and sent.snapshot.version != now.base):
        return pb.Page(patch=pb.DigestPatch(splices=[pb.Splice(inserted=now.own + now.tail)]))
    before = sent.snapshot
    splices = [] if before.own == now.own else list(now.splices)
    if before.tail != now.tail:
        splices.append(pb.Splice(offset=len(before.own), removed=len(before.tail), inserted=now.tail))
    if not splices:
        return pb.Page(digest_id=sent.digest_id)
    return pb.Page(patch=pb.DigestPatch(base_id=sent.digest_id, splices=splices))
