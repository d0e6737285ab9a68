"""The browser verbs for drivers that block."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, Unpack

from selectord.blocking import finish
from selectord.finder import Finder, QueryOptions
from selectord.session import SessionOptions
from selectord.v1.resolution_pb2 import Match
from selectord.web import AsyncVerbs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _verb(
    method: Callable[Concatenate[AsyncVerbs, Arguments], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate["Verbs", Arguments], Result]:
    def call(self: "Verbs", /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        __tracebackhide__ = True
        return finish(method(self._verbs, *arguments, **keywords))

    functools.update_wrapper(call, method)
    return call


class Verbs:
    """A page, or one element of it. An element's verbs search inside it, and without a target apply to itself."""

    def __init__(self, finder: Finder) -> None:
        self._verbs = AsyncVerbs(finder)

    navigate = _verb(AsyncVerbs.navigate)
    click = _verb(AsyncVerbs.click)
    right_click = _verb(AsyncVerbs.right_click)
    double_click = _verb(AsyncVerbs.double_click)
    hover = _verb(AsyncVerbs.hover)
    scroll_to = _verb(AsyncVerbs.scroll_to)
    submit_form = _verb(AsyncVerbs.submit_form)
    type_text = _verb(AsyncVerbs.type_text)
    press = _verb(AsyncVerbs.press)
    select_option = _verb(AsyncVerbs.select_option)
    upload_file = _verb(AsyncVerbs.upload_file)
    get_text = _verb(AsyncVerbs.get_text)
    is_visible = _verb(AsyncVerbs.is_visible)
    wait_for = _verb(AsyncVerbs.wait_for)
    is_enabled = _verb(AsyncVerbs.is_enabled)
    is_checked = _verb(AsyncVerbs.is_checked)
    get_input_type = _verb(AsyncVerbs.get_input_type)
    read = _verb(AsyncVerbs.read)
    screenshot = _verb(AsyncVerbs.screenshot)

    @property
    def native(self) -> Any:
        """The driver's own element, or its page."""
        return self._verbs.native

    @property
    def match(self) -> Match | None:
        """What the daemon said of this element when it was found."""
        return self._verbs.match

    def get_element(self, *targets: str, **options: Unpack[QueryOptions]) -> Self:
        return self._around(finish(self._verbs.get_element(*targets, **options)))

    def get_elements(self, *targets: str, **options: Unpack[QueryOptions]) -> list[Self]:
        return [self._around(verbs) for verbs in finish(self._verbs.get_elements(*targets, **options))]

    def get_options(self, *targets: str, **options: Unpack[QueryOptions]) -> list[Self]:
        """A select's options, or the radios or checkboxes in the element or in its group."""
        return [self._around(verbs) for verbs in finish(self._verbs.get_options(*targets, **options))]

    def session(
        self,
        name: str,
        target_url: str,
        login: Callable[[Self], object] | None = None,
        **options: Unpack[SessionOptions],
    ) -> Literal["restored", "logged in"]:
        """Ends signed in at `target_url`, and runs `login` only if it must. Without `login`, a person signs in."""

        async def log_in(_: AsyncVerbs) -> None:
            if login:
                login(self)

        return finish(self._verbs.session(name, target_url, log_in if login else None, **options))

    def _around(self, verbs: AsyncVerbs) -> Self:
        element = object.__new__(type(self))
        element._verbs = verbs
        return element
