"""Capture, resolve, confirm, and again until the time is up."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, TypeVar

from selectord.client import Client, default_client
from selectord.confirm import Found, confirm
from selectord.driver import Absent, Driver, Interrupted, NothingHappened
from selectord.errors import NotFound, PageChanged, Refusal, ReplayMiss, refusal
from selectord.patience import Patience
from selectord.snapshot import Reply, Snapshot, View
from selectord.v1 import resolution_pb2 as pb
from selectord.v1 import selector_pb2

Result = TypeVar("Result")
Action = Literal["click", "fill", "select", "check", "upload", "read", "hover", "press", "inspect"]

# Even with no time to wait, a page that moved under one try gets another.
_TRIES_AFTER_TIMEOUT = 3
# While waiting, a model may be asked at once, then after 1, 2, 4… seconds, and on the last try.
_FIRST_MODEL_PAUSE = 1.0


class QueryOptions(TypedDict, total=False):
    within: str
    variables: Mapping[str, str]
    syntax: Literal["prose", "css", "xpath"]
    heal: bool
    timeout: float | None


class FindOptions(QueryOptions, total=False):
    action: Action
    option: str
    client: Client


@dataclass(frozen=True)
class Answer:
    description: str
    response: pb.ResolveResponse
    snapshot: Snapshot


class Finder:
    """Searches one page, or the inside of one of its elements."""

    def __init__(self, driver: Driver, client: Client | None, scope: Any = None, *, lasting: bool = False) -> None:
        self.driver = driver
        self.client = client or default_client()
        self.scope = scope
        self._lasting = lasting
        """The scope's selector does not lean on position, so if it matches nothing, the scope is gone."""
        self._view = View.of(driver)

    def inside(self, found: Found) -> "Finder":
        steps: list[pb.Step | pb.Match] = [*found.match.path, found.match]
        lasting = not found.match.positional and not any(step.guard for step in steps)
        return Finder(self.driver, self.client, found.element, lasting=lasting)

    async def find(self, targets: Sequence[str], options: FindOptions) -> Found:
        """The first of the targets that is there. A later one is tried only if those before it are absent."""
        return (await self.until(targets, options, self._matched))[0]

    async def find_all(self, targets: Sequence[str], options: FindOptions) -> list[Found]:
        """Waits for at least one element. The list is empty only if the page is proven to have none."""
        try:
            return await self.until(targets, options, self._matched, all=True)
        except NotFound as error:
            if error.response.presence != pb.PRESENCE_HIDDEN:
                raise
            return []

    async def until(
        self, targets: Sequence[str], options: FindOptions, accept: Callable[[Answer], Awaitable[Result]], **fields: Any
    ) -> Result:
        """Resolves until `accept` raises no Refusal. `fields` go into the request."""
        timeout = options.get("timeout")
        patience = Patience(self.driver, self.client.timeout if timeout is None else timeout)
        spare_tries = _TRIES_AFTER_TIMEOUT
        next_model_try = 0.0
        fresh = False
        while True:
            last = patience.left == 0
            with_model = last or patience.spent >= next_model_try
            answer = None
            try:
                # A refusal is final only on a page that was read anew: not every change can be noticed.
                snapshot = await self.capture(fresh=fresh or last, description=targets[0])
                answer = await self._ask(snapshot, targets, options, fields, with_model)
                result = await accept(answer)
            except (PageChanged, Interrupted) as error:
                spare_tries -= last
                if spare_tries < 0:
                    raise PageChanged(f"{targets[0]!r} could not be confirmed: {error}") from None
            except (Refusal, ReplayMiss):
                if last:
                    if answer:
                        self.client.announce(answer.description, answer.response)
                    raise
                if with_model:
                    next_model_try = max(_FIRST_MODEL_PAUSE, 2 * patience.spent)
            else:
                self.client.announce(answer.description, answer.response)
                return result
            fresh = True
            await patience.pause()

    async def capture(self, *, fresh: bool, description: str = "") -> Snapshot:
        return await self._view.capture(self.driver, fresh=fresh, description=description)

    async def send(self, snapshot: Snapshot, method: str, request: Any, reply: type[Reply]) -> Reply:
        return await self.driver.offload(lambda: self._view.send(self.client, snapshot, method, request, reply))

    async def read(self, cursor: str = "") -> selector_pb2.ReadResponse:
        patience = Patience(self.driver, self.client.timeout)
        while True:
            try:
                snapshot = await self.capture(fresh=False)
            except Interrupted as error:
                if not await patience.pause():
                    raise PageChanged(f"the page could not be read: {error}") from None
            else:
                request = selector_pb2.ReadRequest(url=snapshot.url, cursor=cursor)
                return await self.send(snapshot, "Read", request, selector_pb2.ReadResponse)

    async def _matched(self, answer: Answer) -> list[Found]:
        return await confirm(self.driver, answer.snapshot, answer.description, matches_of(answer))

    async def _ask(
        self, snapshot: Snapshot, targets: Sequence[str], options: FindOptions, fields: dict[str, Any], with_model: bool
    ) -> Answer:
        client = self.client
        request = pb.ResolveRequest(
            url=snapshot.url,
            action=pb.Action.Value(f"ACTION_{options.get('action', 'unspecified').upper()}"),
            syntax=pb.Syntax.Value(f"SYNTAX_{options.get('syntax', 'unspecified').upper()}"),
            within=options.get("within", ""),
            variables=options.get("variables"),
            option=options.get("option", ""),
            heal=options.get("heal", False),
            mode=pb.MODE_OFFLINE if client.may_ask_model and not with_model else client.mode,
            fixtures=client.fixtures,
            **fields,
        )
        if self.scope is not None:
            try:
                request.within_node.CopyFrom(await self._scope_address(snapshot))
            except NothingHappened as error:
                gone = pb.ResolveResponse(outcome=pb.OUTCOME_NOT_FOUND, reason=f"its scope is lost: {error}")
                if self._lasting and isinstance(error, Absent):
                    gone.presence = pb.PRESENCE_HIDDEN
                return Answer(targets[0], gone, snapshot)
        absent = []
        for target in targets:
            request.description = target
            answer = Answer(target, await self.send(snapshot, "Resolve", request, pb.ResolveResponse), snapshot)
            if answer.response.outcome != pb.OUTCOME_NOT_FOUND:
                return answer
            absent.append(answer)
        return min(absent, key=lambda answer: answer.response.presence == pb.PRESENCE_HIDDEN)

    async def _scope_address(self, snapshot: Snapshot) -> pb.NodeAddress:
        address = await self.driver.run_on(self.scope, "addressOf")
        for frames, document in snapshot.walk():
            if document.version == address["version"] and address["row"] >= 0:
                return pb.NodeAddress(frames=frames, row=address["row"])
        raise PageChanged("its scope is not in a visible document of the page")


def matches_of(answer: Answer) -> Sequence[pb.Match]:
    if answer.response.outcome != pb.OUTCOME_FOUND:
        raise refusal(answer.description, answer.response)
    return answer.response.matches
