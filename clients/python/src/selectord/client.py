"""The connection to a daemon, and the settings that go with each request."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

import grpc
from google.protobuf.message import Message

from selectord import daemon
from selectord.errors import DaemonUnavailable, SelectordError, daemon_error
from selectord.v1 import admin_pb2
from selectord.v1 import resolution_pb2 as pb

Reply = TypeVar("Reply", bound=Message)
Mode = Literal["live", "offline", "replay"]
Listener = Callable[[str, pb.ResolveResponse], None]

log = logging.getLogger("selectord")

_ADMIN_METHODS = admin_pb2.DESCRIPTOR.services_by_name["AdminService"].methods_by_name
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Client:
    """Talks to the daemon at `address` or $SELECTORD_ADDRESS, or else to a local one that it starts on first use.

    It may be shared between threads, pages and drivers.
    """

    def __init__(
        self,
        *,
        address: str | None = None,
        token: str | None = None,
        data_dir: str | os.PathLike[str] | None = None,
        config: str | os.PathLike[str] | None = None,
        models: Sequence[str] = (),
        idle_exit: int | None = None,
        namespace: str = "",
        mode: Mode | None = None,
        fixtures: str | os.PathLike[str] | None = None,
        timeout: float = 10,
        call_timeout: float = 120,
    ) -> None:
        self.namespace = namespace
        self.use_mode(mode, fixtures)
        self.timeout = timeout
        self.listeners: list[Listener] = []
        """Each is called with the description and the last response of every search."""
        self._call_timeout = call_timeout
        self._address = address or os.environ.get("SELECTORD_ADDRESS")
        self._token = token or os.environ.get("SELECTORD_TOKEN")
        flags = [("data-dir", data_dir), ("config", config), ("idle-exit", idle_exit), *(("model", m) for m in models)]
        self._arguments = [f"--{flag}={value}" for flag, value in flags if value is not None]
        self._chain = pb.Chain(models=models) if models else None
        self._channel: grpc.Channel | None = None
        self._lock = threading.Lock()

    def use_mode(self, mode: Mode | None, fixtures: str | os.PathLike[str] | None = None) -> None:
        """Without a mode, the daemon's own applies. `fixtures` is the file to replay."""
        self.mode = pb.Mode.Value(f"MODE_{(mode or 'unspecified').upper()}")
        self.fixtures = Path(fixtures).read_text(encoding="utf-8") if fixtures else ""

    @property
    def may_ask_model(self) -> bool:
        return self.mode in (pb.MODE_UNSPECIFIED, pb.MODE_LIVE) and (self._chain is None or bool(self._chain.models))

    def call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        """Calls any RPC by its name. A local daemon that has gone is started again, once."""
        service = "AdminService" if method in _ADMIN_METHODS else "SelectorService"
        metadata = [("authorization", f"Bearer {self._token}")] if self._token else []
        dead = None
        while True:
            channel = self._connect(dead)
            if self._chain is not None and "chain" in request.DESCRIPTOR.fields_by_name:
                request.chain.CopyFrom(self._chain)  # type: ignore[attr-defined]
            try:
                stub: Any = channel.unary_unary(f"/selectord.v1.{service}/{method}")
                return reply.FromString(
                    stub(request.SerializeToString(), timeout=self._call_timeout, metadata=metadata)
                )
            except grpc.RpcError as error:
                failure = _translate(error)
            if self._address or dead is not None or not isinstance(failure, DaemonUnavailable):
                raise failure
            dead = channel

    def announce(self, description: str, response: pb.ResolveResponse) -> None:
        for warning in response.warnings:
            log.warning("%s", warning)
        if response.source == pb.SOURCE_HEALED:
            log.info("%s", heal_in_words(description, response))
        for listener in self.listeners:
            listener(description, response)

    def close(self) -> None:
        """Drops the connection. The daemon exits by itself when idle."""
        with self._lock:
            if self._channel is not None:
                self._channel.close()
            self._channel = None

    def _connect(self, dead: grpc.Channel | None) -> grpc.Channel:
        with self._lock:
            if self._channel is None or self._channel is dead:
                address = self._address
                if not address:
                    address, self._chain = daemon.attach(self._arguments)
                self._channel = _open(address, has_token=bool(self._token))
            return self._channel


def heal_in_words(description: str, response: pb.ResolveResponse) -> str:
    return f"{description!r} healed: {response.heal.before} is now {response.heal.after}"


def _open(address: str, *, has_token: bool) -> grpc.Channel:
    url = urlsplit(address if "://" in address else f"//{address}")
    local = url.hostname in _LOOPBACK
    options = [
        ("grpc.max_receive_message_length", -1),
        ("grpc.enable_http_proxy", int(not local)),
        # A shared connection would keep its backoff from the daemon that died.
        ("grpc.use_local_subchannel_pool", 1),
    ]
    if url.scheme == "https":
        return grpc.secure_channel(url.netloc, grpc.ssl_channel_credentials(), options)
    if has_token and not local and url.scheme != "http":
        raise SelectordError(
            f"the token would travel in clear: write https://{address}, or http://{address} to allow it"
        )
    return grpc.insecure_channel(url.netloc, options)


def _translate(error: grpc.RpcError) -> SelectordError:
    trailers: Any = error.trailing_metadata() or ()
    kind = dict(trailers).get("selectord-error")
    if kind is None and error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
        return DaemonUnavailable(f"the daemon does not answer: {error.details()}")
    return daemon_error(kind or f"ERROR_KIND_{error.code().name}", error.details() or error.code().name)


_default: Client | None = None


def default_client() -> Client:
    """The client of every call that names none."""
    global _default
    if _default is None:
        _default = Client()
    return _default


def set_default_client(client: Client | None) -> None:
    global _default
    _default = client
