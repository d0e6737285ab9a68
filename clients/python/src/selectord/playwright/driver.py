"""Playwright as a Driver. Its two APIs differ only in whether results must be awaited."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from playwright import async_api, sync_api

from selectord.client import Client
from selectord.driver import (
    CLICKS,
    POINTER_VERBS,
    SCRIPT,
    WRITE_LOCAL_STORAGE,
    Absent,
    Hop,
    Interrupted,
    NothingHappened,
    Result,
    Storage,
    Verb,
)
from selectord.finder import Finder

# To Playwright a timeout of 0 means none, and even a ready element takes a few frames.
_SHORTEST_MILLISECONDS = 1000
_ON_ELEMENT = f"(all, operation) => all.length === 1 ? ({SCRIPT['call']})([operation, all[0]]) : all.length"
_INSTALL_ON_ELEMENT = f"(element, operation) => ({SCRIPT['install']})([operation, element])"
_ELEMENT_AT = f"(request) => ({SCRIPT['call']})(request)?.[0]"
_NAVIGATION_ERRORS = ("context was destroyed", "detached", "Cannot find context", "the document was replaced")


def finder_for(where: Any, client: Client | None) -> Finder:
    """`where` is a Page, a Frame or a Locator."""
    if isinstance(where, sync_api.Locator | async_api.Locator):
        return Finder(PlaywrightDriver(where.page), client, where)
    return Finder(PlaywrightDriver(where), client)


async def _done(result: Any) -> Any:
    return await result if inspect.isawaitable(result) else result


def _milliseconds(seconds: float) -> float:
    return max(1000 * seconds, _SHORTEST_MILLISECONDS)


class PlaywrightDriver:
    wants_elements = False
    error: type[Exception] = sync_api.Error

    def __init__(self, root: Any) -> None:
        self.root = root
        self._page: Any = root.page if isinstance(root, sync_api.Frame | async_api.Frame) else root
        self._asynchronous = isinstance(self._page, async_api.Page)

    async def sleep(self, seconds: float) -> None:
        # Unlike `time.sleep`, this lets the blocking API serve its routes and events.
        await (asyncio.sleep(seconds) if self._asynchronous else _done(self._page.wait_for_timeout(1000 * seconds)))

    async def offload(self, work: Callable[[], Result]) -> Result:
        return await asyncio.to_thread(work) if self._asynchronous else work()

    async def run(self, frame: Any, *request: Any) -> Any:
        def evaluate(function: str) -> Awaitable[Any]:
            # As an expression, the request spares Playwright its slow copying of arguments.
            expression = f"({SCRIPT[function]})({json.dumps(request)})"
            return self._in_document(frame, lambda: (frame or self.root).evaluate(expression))

        return (await evaluate("call") or await evaluate("install"))[0]

    async def run_on(self, element: Any, operation: str) -> Any:
        result = await self._in_document(None, lambda: element.evaluate_all(_ON_ELEMENT, operation))
        if result is None:
            return (await self._in_document(None, lambda: element.evaluate(_INSTALL_ON_ELEMENT, operation)))[0]
        if isinstance(result, int):
            raise (NothingHappened if result else Absent)(f"its locator matches {result} elements")
        return result[0]

    async def child_frame(self, frame: Any, version: str, row: int) -> Any:
        request = ["elementAt", version, row]
        handle = await self._in_document(frame, lambda: (frame or self.root).evaluate_handle(_ELEMENT_AT, request))
        owner = handle.as_element()
        child = owner and await self._in_document(frame, owner.content_frame)
        await _done(handle.dispose())
        # A lazy frame has no URL until it loads, and evaluating in it would wait for that.
        if not child or not child.url:
            raise Interrupted("the frame has no document")
        return child

    def element(self, hops: Sequence[Hop]) -> Any:
        locator = self.root.locator(hops[0].handle)
        for hop in hops[1:]:
            locator = locator.content_frame.locator(hop.handle)
        return locator

    async def prepare(self, verb: Verb, element: Any, seconds: float) -> None:
        timeout = _milliseconds(seconds)
        await _done(element.wait_for(state="attached" if verb == "upload" else "visible", timeout=timeout))
        if verb in POINTER_VERBS:
            # Not a trial click, whose events the page's own capturing listeners would see.
            await _done(element.hover(timeout=timeout, force=await self.run_on(element, "isUnderLabel")))
        if verb in (*CLICKS, "type", "select") and await _done(element.is_disabled(timeout=timeout)):
            raise NothingHappened("the element is disabled")

    async def perform(self, verb: Verb, element: Any, value: Any, seconds: float) -> None:
        timeout = _milliseconds(seconds)
        force = verb in CLICKS and await self.run_on(element, "isUnderLabel")
        calls: dict[Verb, Callable[[], Any]] = {
            "click": lambda: element.click(timeout=timeout, force=force),
            "right_click": lambda: element.click(button="right", timeout=timeout, force=force),
            "double_click": lambda: element.dblclick(timeout=timeout, force=force),
            "hover": lambda: None,
            "press": lambda: element.press(value, timeout=timeout) if element else self._page.keyboard.press(value),
            "type": lambda: element.fill(value, timeout=timeout),
            "select": lambda: element.select_option(value, timeout=timeout),
            "upload": lambda: element.set_input_files(value, timeout=timeout),
            "scroll": lambda: element.scroll_into_view_if_needed(timeout=timeout),
        }
        await _done(calls[verb]())

    def shows_dialog(self) -> bool:
        # A click returns only once its dialog has been handled.
        return False

    async def text(self, element: Any, seconds: float) -> str:
        return str(await _done(element.inner_text(timeout=_milliseconds(seconds))))

    async def url(self) -> str:
        return str(self.root.url)

    async def navigate(self, url: str, seconds: float) -> None:
        await _done(self.root.goto(url, timeout=_milliseconds(seconds)))

    async def screenshot(self) -> bytes:
        return bytes(await _done(self._page.screenshot(caret="initial")))

    async def storage(self) -> Storage:
        state = await _done(self._page.context.storage_state())
        return {"cookies": state["cookies"], "origins": state["origins"]}

    # Not `set_storage_state`, which would clear every other site's data in the context.
    async def add_storage(self, storage: Storage) -> None:
        await _done(self._page.context.add_cookies(storage["cookies"]))
        await self._write_local_storage(storage, keep=True)

    async def remove_storage(self, storage: Storage) -> None:
        await _done(self._page.context.add_cookies([{**cookie, "expires": 1} for cookie in storage["cookies"]]))
        await self._write_local_storage(storage, keep=False)

    async def _write_local_storage(self, storage: Storage, *, keep: bool) -> None:
        for origin in storage["origins"]:
            blank = f"{origin['origin']}/.selectord-blank"
            await _done(self._page.route(blank, lambda route: route.fulfill(content_type="text/html", body="")))
            try:
                await _done(self._page.goto(blank))
                await _done(self._page.evaluate(WRITE_LOCAL_STORAGE, [origin["localStorage"], keep]))
            finally:
                await _done(self._page.unroute(blank))

    async def _in_document(self, frame: Any, call: Callable[[], Any]) -> Any:
        try:
            return await _done(call())
        except sync_api.Error as error:
            passing = frame is not None or any(words in error.message for words in _NAVIGATION_ERRORS)
            if passing and not self._page.is_closed():
                raise Interrupted(error.message) from error
            raise
