"""Selenium as a Driver. A frame is the tuple of frame elements that lead to it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from selenium.common import exceptions
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from selectord.client import Client
from selectord.driver import POINTER_VERBS, Absent, Hop, Interrupted, NothingHappened, Result, Storage, Verb
from selectord.finder import Finder
from selectord.patience import Patience
from selectord.selenium import storage, verbs
from selectord.selenium.element import GuardedElement, run_script

_GONE = (exceptions.StaleElementReferenceException, exceptions.NoSuchElementException, exceptions.NoSuchFrameException)
_NAVIGATION_ERRORS = ("unloaded", "context", "detached", "navigat", "the document was replaced", "does not belong")


def finder_for(where: WebDriver | WebElement, client: Client | None) -> Finder:
    if isinstance(where, WebElement):
        return Finder(SeleniumDriver(where.parent), client, where)
    return Finder(SeleniumDriver(where), client)


@contextmanager
def _using(element: WebElement) -> Iterator[None]:
    """Raises Absent only before the block runs."""
    entered: AbstractContextManager[None] = element.entered() if isinstance(element, GuardedElement) else nullcontext()
    with ExitStack() as stack:
        try:
            stack.enter_context(entered)
        except _GONE as error:
            raise Absent("the element is gone, or is no longer the one that was described") from error
        yield


class SeleniumDriver:
    wants_elements = True
    error: type[Exception] = exceptions.WebDriverException

    def __init__(self, browser: WebDriver) -> None:
        self.root = browser

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def offload(self, work: Callable[[], Result]) -> Result:
        return work()

    async def run(self, frame: Any, *request: Any) -> Any:
        try:
            with ExitStack() as way_back:
                for owner in frame or ():
                    self.root.switch_to.frame(owner)
                    way_back.callback(self.root.switch_to.parent_frame)
                return run_script(self.root, *request)
        except exceptions.WebDriverException as error:
            if frame or isinstance(error, _GONE) or any(words in (error.msg or "") for words in _NAVIGATION_ERRORS):
                raise Interrupted(error.msg) from error
            raise

    async def run_on(self, element: Any, operation: str) -> Any:
        with _using(element):
            try:
                return run_script(self.root, operation, element)
            except exceptions.StaleElementReferenceException as error:
                raise Absent("the element is gone") from error

    async def child_frame(self, frame: Any, version: str, row: int) -> Any:
        owner = await self.run(frame, "elementAt", version, row)
        if owner is None:
            raise Interrupted("the frame is gone")
        return (*(frame or ()), owner)

    def element(self, hops: Sequence[Hop]) -> Any:
        return GuardedElement(hops[-1].handle, hops)

    async def prepare(self, verb: Verb, element: Any, seconds: float) -> None:
        patience = Patience(self, seconds)
        while verb in POINTER_VERBS and not await self.run_on(element, "reach"):
            if not await patience.pause():
                raise NothingHappened("another element would take the click")
        if verb not in ("hover", "scroll", "submit") and not element.is_enabled():
            raise NothingHappened("the element is disabled")

    async def perform(self, verb: Verb, element: Any, value: Any, seconds: float) -> None:
        element = element or self.root.switch_to.active_element
        with _using(element):
            verbs.perform(self.root, verb, element, value)

    def shows_dialog(self) -> bool:
        try:
            return self.root.switch_to.alert is not None
        except exceptions.NoAlertPresentException:
            return False

    async def text(self, element: Any, seconds: float) -> str:
        return str(element.get_property("innerText") or element.text)

    async def url(self) -> str:
        # Unlike `current_url`, this tells the browser's error page from the page that failed to load.
        return str(self.root.execute_script("return location.href"))

    async def navigate(self, url: str, seconds: float) -> None:
        usual = self.root.timeouts.page_load
        self.root.set_page_load_timeout(max(seconds, 1))
        try:
            self.root.get(url)
        finally:
            self.root.set_page_load_timeout(usual)

    async def screenshot(self) -> bytes:
        return self.root.get_screenshot_as_png()

    async def storage(self) -> Storage:
        return storage.read(self.root)

    async def add_storage(self, saved: Storage) -> None:
        storage.write(self.root, saved, keep=True)

    async def remove_storage(self, saved: Storage) -> None:
        storage.write(self.root, saved, keep=False)
