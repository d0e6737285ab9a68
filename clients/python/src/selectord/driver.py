"""What the shared logic needs from a browser driver."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, Literal, Protocol, TypedDict, TypeVar

Result = TypeVar("Result")

Verb = Literal["click", "right_click", "double_click", "hover", "press", "type", "select", "upload", "scroll", "submit"]
CLICKS = ("click", "right_click", "double_click")
POINTER_VERBS = (*CLICKS, "hover")

SCRIPT: dict[str, str] = json.loads(resources.files("selectord").joinpath("capture.json").read_text(encoding="utf-8"))
"""The capture script, as the JavaScript functions `call` and `install`."""


class Interrupted(Exception):
    """The document went away during a call, as it does in a navigation."""


class NothingHappened(Exception):
    """The driver turned an action down before it sent any input."""


class Absent(NothingHappened):
    """The element is no longer in the page."""


class Storage(TypedDict):
    """Cookies and local storage, in the format of Playwright's storage state."""

    cookies: list[dict[str, Any]]
    origins: list[dict[str, Any]]


@dataclass(frozen=True)
class Hop:
    """The part of a match that lies in one document, confirmed there."""

    frame: Any
    path: list[dict[str, Any]]
    handle: Any
    """The element if the driver wants elements, and otherwise a Playwright selector."""


class Driver(Protocol):
    """Frames and elements are the driver's own objects. The frame `None` is the top document."""

    root: Any
    wants_elements: bool
    error: type[Exception]

    async def sleep(self, seconds: float) -> None: ...

    async def offload(self, work: Callable[[], Result]) -> Result:
        """Runs blocking work where it stalls nothing else."""

    async def run(self, frame: Any, *request: Any) -> Any:
        """Runs an operation of the capture script. Raises Interrupted."""

    async def run_on(self, element: Any, operation: str) -> Any:
        """Runs an operation on one element. Raises NothingHappened if the element is not there, or not alone."""

    async def child_frame(self, frame: Any, version: str, row: int) -> Any:
        """Raises Interrupted if it has no document yet."""

    def element(self, hops: Sequence[Hop]) -> Any: ...

    async def prepare(self, verb: Verb, element: Any, seconds: float) -> None:
        """Waits until the element can take the action, without acting."""

    async def perform(self, verb: Verb, element: Any, value: Any, seconds: float) -> None:
        """Without an element, `press` goes to whatever has the focus."""

    def shows_dialog(self) -> bool:
        """An alert is open, which a script would dismiss."""

    async def text(self, element: Any, seconds: float) -> str: ...

    async def url(self) -> str: ...

    async def navigate(self, url: str, seconds: float) -> None: ...

    async def screenshot(self) -> bytes: ...

    async def storage(self) -> Storage: ...

    async def add_storage(self, storage: Storage, /) -> None: ...

    async def remove_storage(self, storage: Storage, /) -> None: ...


WRITE_LOCAL_STORAGE = """([items, keep]) => {
  for (const { name, value } of items) keep ? localStorage.setItem(name, value) : localStorage.removeItem(name);
}"""
