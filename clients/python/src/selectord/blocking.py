"""All logic is written once, as coroutines. Over a blocking driver they never suspend, and need no event loop."""

from collections.abc import Coroutine
from typing import Any, TypeVar, cast

Result = TypeVar("Result")


def finish(coroutine: Coroutine[Any, Any, Result]) -> Result:
    __tracebackhide__ = True
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return cast(Result, stop.value)
    coroutine.close()
    raise TypeError("this page is asynchronous: import from selectord.playwright.async_api")
