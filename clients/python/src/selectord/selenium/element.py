"""A WebElement points at a node, which an application may fill with another row. This one checks before each use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from selenium.common.exceptions import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from selectord.driver import SCRIPT, Hop

_CALL = f"return ({SCRIPT['call']})([...arguments])"
_INSTALL = f"return ({SCRIPT['install']})([...arguments])"


def run_script(browser: WebDriver, *request: Any) -> Any:
    return (browser.execute_script(_CALL, *request) or browser.execute_script(_INSTALL, *request))[0]


def click(element: WebElement) -> None:
    """WebDriver's own click refuses a checkbox under its label, and a button whose text is slotted."""
    try:
        WebElement.click(element)
    except ElementClickInterceptedException:
        if not run_script(element.parent, "reach", element):
            raise
        ActionChains(element.parent, duration=0).click(element).perform()


class GuardedElement(WebElement):
    """Each command enters the element's frames, checks that it is still the one described, and goes back."""

    def __init__(self, element: WebElement, hops: Sequence[Hop]) -> None:
        super().__init__(element.parent, element.id)
        self._hops = hops
        self._entered = False

    @contextmanager
    def entered(self) -> Iterator[None]:
        """For commands that go through the driver, such as ActionChains and `execute_script`."""
        if self._entered:
            yield
            return
        depth = 0
        try:
            for hop in self._hops:
                if not run_script(self.parent, "holds", hop.handle, hop.path):
                    raise StaleElementReferenceException("the element is no longer the one that was described")
                if hop is not self._hops[-1]:
                    self.parent.switch_to.frame(hop.handle)
                    depth += 1
            self._entered = True
            yield
        finally:
            self._entered = False
            for _ in range(depth):
                self.parent.switch_to.parent_frame()

    def click(self) -> None:
        with self.entered():
            click(self)

    def get_attribute(self, name: str) -> str | None:
        with self.entered():
            return super().get_attribute(name)

    def is_displayed(self) -> bool:
        with self.entered():
            return super().is_displayed()

    def submit(self) -> None:
        with self.entered():
            super().submit()

    def _execute(self, command: Any, params: Any = None) -> Any:
        with self.entered():
            response = super()._execute(command, params)  # type: ignore[no-untyped-call]
        response["value"] = self._adopt(response.get("value"))
        return response

    def _adopt(self, value: Any) -> Any:
        """Elements found inside this one share its frames and its guard."""
        if isinstance(value, list):
            return [self._adopt(item) for item in value]
        return GuardedElement(value, self._hops) if isinstance(value, WebElement) else value
