"""Runs an action at most once, and says whether it happened.

Everything up to the driver's input call is free of effects, so a failure there is `failed` and is tried once more.
Any error from that call on is `uncertain`, unless the driver vouches that it sent nothing.
"""

import contextlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from selectord.client import log
from selectord.driver import Driver, Hop, Interrupted, NothingHappened
from selectord.errors import (
    ActionError,
    ExpectationFailed,
    Handoff,
    PageChanged,
    Refusal,
    SelectordError,
    Uncertain,
)
from selectord.finder import Finder, QueryOptions
from selectord.patience import Patience
from selectord.v1 import selector_pb2 as pb

# The trap outlasts the driver's own time limit by this much.
_TRAP_SPARE_SECONDS = 5


class ActionOptions(QueryOptions, total=False):
    key: str | None
    expect: str
    expect_url: bool | str


@dataclass(frozen=True)
class ActionResult:
    """An action that is done. One that failed or is uncertain raises an ActionError."""

    recorded: bool = False
    """An earlier call with the same key did it, and this one did nothing."""
    status: Literal["done"] = "done"


@dataclass(frozen=True)
class Plan:
    name: str
    """The verb and its target. It is shown in errors and sent to the daemon, so it holds no typed value."""
    prepare: Callable[[float], Awaitable[Any]]
    perform: Callable[[Any, float], Awaitable[None]]


async def act(finder: Finder, plan: Plan, **options: Unpack[ActionOptions]) -> ActionResult:
    key = options.get("key")
    if key is None:
        await _carry_out(finder, plan, options)
        return ActionResult()

    client, offload = finder.client, finder.driver.offload
    identity = json.dumps(
        [plan.name, options.get("within", ""), sorted(options.get("variables", {}).items())],
        separators=(",", ":"),
        ensure_ascii=False,
    )
    begin = pb.BeginActionRequest(key=key, action=identity, namespace=client.namespace)
    begun = await offload(lambda: client.call("BeginAction", begin, pb.BeginActionResponse))
    if not begun.ticket:
        if begun.result == pb.ACTION_RESULT_DONE:
            return ActionResult(recorded=True)
        raise Uncertain(plan.name, begun.detail or "an earlier call with this key never finished", recorded=True)

    async def record(result: pb.ActionResult.ValueType, detail: str = "") -> None:
        end = pb.FinishActionRequest(
            key=key, ticket=begun.ticket, result=result, detail=detail, namespace=client.namespace
        )
        try:
            await offload(lambda: client.call("FinishAction", end, pb.FinishActionResponse))
        except SelectordError as error:
            log.warning("the result of %s was not recorded, so its key stays uncertain: %s", plan.name, error)

    try:
        await _carry_out(finder, plan, options)
    except Uncertain as error:
        await record(pb.ACTION_RESULT_UNCERTAIN, error.detail)
        raise
    except SelectordError:
        await record(pb.ACTION_RESULT_FAILED)
        raise
    await record(pb.ACTION_RESULT_DONE)
    return ActionResult()


async def _carry_out(finder: Finder, plan: Plan, options: ActionOptions) -> None:
    """Raises Uncertain, or else another SelectordError only if nothing happened."""
    driver = finder.driver
    timeout = options.get("timeout")
    seconds = finder.client.timeout if timeout is None else timeout
    # The second try reads the page once and resolves once.
    for wait in (seconds, 0):
        try:
            element = await plan.prepare(wait)
            url_before = await driver.url() if options.get("expect_url") else ""
        except (Refusal, PageChanged, NothingHappened, Interrupted, driver.error) as error:
            failure: Exception = error
            continue
        try:
            await plan.perform(element, seconds)
        except NothingHappened as error:
            failure = error
            continue
        except Exception as error:
            # The driver's own message can quote what was typed.
            raise Uncertain(plan.name, f"the driver raised {type(error).__name__}") from error
        try:
            await _check_effect(finder, plan, options, url_before, seconds)
        except ActionError:
            raise
        except Exception as error:
            raise ExpectationFailed(plan.name, "its expected effect did not show") from error
        return
    url, screenshot = "", None
    with contextlib.suppress(Interrupted, driver.error):
        url = await driver.url()
        screenshot = await masked_screenshot(finder)
    raise Handoff(plan.name, failure, url, screenshot) from failure


async def _check_effect(finder: Finder, plan: Plan, options: ActionOptions, url_before: str, seconds: float) -> None:
    patience = Patience(finder.driver, seconds)
    if expected := options.get("expect_url"):
        part = "" if expected is True else expected
        # A request that fails also changes the URL, to that of the browser's error page.
        while (url := await finder.driver.url()) == url_before or part not in url or url.startswith("chrome-error:"):
            if not await patience.pause():
                raise ExpectationFailed(plan.name, "the URL did not change as expected")
    if description := options.get("expect"):
        whole_page = Finder(finder.driver, finder.client)
        await whole_page.find([description], {"variables": options.get("variables", {}), "timeout": patience.left})


async def trapped(driver: Driver, hop: Hop, seconds: float, click: Callable[[], Awaitable[None]]) -> None:
    """Clicks while the page checks, as the press arrives, that it goes to the element that was described."""
    try:
        await driver.run(hop.frame, "arm", hop.path, 1000 * (seconds + _TRAP_SPARE_SECONDS))
    except Interrupted as error:
        raise NothingHappened("the document was replaced") from error
    sprung = ""
    try:
        await click()
    finally:
        # A click that went through may have closed the page, or left it.
        with contextlib.suppress(Interrupted, driver.error):
            if not driver.shows_dialog():
                sprung = await driver.run(hop.frame, "disarm")
    if sprung:
        raise (NothingHappened if sprung == "before the press" else PageChanged)(f"the element changed {sprung}")


async def masked_screenshot(finder: Finder) -> bytes:
    documents = [document for _, document in (await finder.capture(fresh=True)).walk()]
    try:
        for document in documents:
            unseen = [row for row, _ in document.frame_ids if row not in dict(document.children)]
            await finder.driver.run(document.frame, "mask", document.version, unseen)
        return await finder.driver.screenshot()
    finally:
        for document in documents:
            with contextlib.suppress(Interrupted):
                await finder.driver.run(document.frame, "unmask")
