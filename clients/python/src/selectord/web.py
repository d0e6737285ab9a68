"""The browser verbs. A target is CSS, XPath or a description, and may be followed by fallbacks."""

import os
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack, cast

from selectord.actions import ActionOptions, ActionResult, Plan, act, masked_screenshot, trapped
from selectord.confirm import Found, confirm
from selectord.driver import CLICKS, Hop, NothingHappened, Verb
from selectord.errors import WrongState, refusal
from selectord.finder import Action, Answer, Finder, FindOptions, QueryOptions, matches_of
from selectord.patience import Patience
from selectord.session import SessionOptions, sign_in
from selectord.v1 import resolution_pb2 as pb
from selectord.v1.selector_pb2 import ReadResponse

File = str | os.PathLike[str]

_ACTIONS: dict[Verb, Action] = {
    "click": "click",
    "right_click": "click",
    "double_click": "click",
    "hover": "hover",
    "press": "press",
    "type": "fill",
    "select": "select",
    "upload": "upload",
    "scroll": "read",
    "submit": "read",
}
_ITSELF = "self::*"


class AsyncVerbs:
    """A page, or one element of it. An element's verbs search inside it, and without a target apply to itself."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._driver = finder.driver
        self._found: Found | None = None
        self._trail = ""

    @property
    def native(self) -> Any:
        """The driver's own element, or its page."""
        return self._driver.root if self._finder.scope is None else self._finder.scope

    @property
    def match(self) -> pb.Match | None:
        """What the daemon said of this element when it was found."""
        return self._found.match if self._found else None

    async def navigate(self, url: str, **options: Unpack[ActionOptions]) -> ActionResult:
        async def prepare(_: float) -> None:
            return None

        plan = Plan(
            f"navigate to {url.partition('?')[0].partition('#')[0]}",
            prepare,
            lambda _, seconds: self._driver.navigate(url, seconds),
        )
        return await act(self._finder, plan, **options)

    async def click(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("click", targets, None, options)

    async def right_click(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("right_click", targets, None, options)

    async def double_click(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("double_click", targets, None, options)

    async def hover(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("hover", targets, None, options)

    async def scroll_to(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("scroll", targets, None, options)

    async def submit_form(self, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Submits the form that the target is, or is in."""
        return await self._act("submit", targets, None, options)

    async def type_text(self, *target_and_text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """`type_text(target, text)` replaces the field's text. The text never goes to the daemon."""
        return await self._act("type", *_targets_and_value(target_and_text), options)

    async def press(self, *target_and_keys: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """`press(target, "Control+A")`. On a page, `press("Enter")` goes to whatever has the focus."""
        return await self._act("press", *_targets_and_value(target_and_keys), options)

    async def select_option(self, *target_and_option: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """`select_option(target, option)`, by the option's value or label."""
        return await self._act("select", *_targets_and_value(target_and_option), options)

    async def upload_file(self, file: File, *targets: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("upload", targets, str(Path(file).expanduser().resolve(strict=True)), options)

    async def get_text(self, *targets: str, **options: Unpack[QueryOptions]) -> str:
        element, _ = await self._locate(targets, _for("read", options))
        return (await self._driver.text(element, self._finder.client.timeout)).strip()

    async def is_visible(self, *targets: str, **options: Unpack[QueryOptions]) -> bool:
        """Answers at once. Where the daemon cannot tell, it raises: a guess is never "hidden"."""

        async def shows(answer: Answer) -> bool:
            return _shows(answer)

        return await self._finder.until(*self._question(targets, {"timeout": 0, **options}), shows)

    async def wait_for(self, *target_and_state: str, **options: Unpack[QueryOptions]) -> None:
        """`wait_for(target)` or `wait_for(target, "hidden")`. An absent element counts as hidden."""
        targets = list(target_and_state)
        state = "visible"
        if len(targets) > 1:
            state = targets.pop(1)
        elif self._finder.scope is not None and targets in (["visible"], ["hidden"]):
            state = targets.pop()
        if state not in ("visible", "hidden"):
            raise ValueError(f'the state to wait for is "visible" or "hidden", not {state!r}')

        async def reached(answer: Answer) -> None:
            if _shows(answer) == (state == "visible"):
                return
            matches_of(answer)
            answer.response.reason = f"it did not become {state} in time"
            raise WrongState(answer.description, answer.response)

        await self._finder.until(*self._question(targets, options), reached)

    async def is_enabled(self, *targets: str, **options: Unpack[QueryOptions]) -> bool:
        return not (await self._inspect(targets, options)).disabled

    async def is_checked(self, *targets: str, **options: Unpack[QueryOptions]) -> bool:
        return (await self._inspect(targets, options)).checked

    async def get_input_type(self, *targets: str, **options: Unpack[QueryOptions]) -> str:
        """An input's type, or "select", "textarea" or "contenteditable"; empty for anything else."""
        return (await self._inspect(targets, options)).input_type

    async def get_options(self, *targets: str, **options: Unpack[QueryOptions]) -> list[Self]:
        """A select's options, or the radios or checkboxes in the element or in its group."""

        async def choices(answer: Answer) -> list[Found]:
            return await confirm(self._driver, answer.snapshot, answer.description, matches_of(answer)[0].choices)

        found = await self._finder.until(*self._question(targets, options), choices, with_choices=True)
        return self._each(found, targets)

    async def get_element(self, *targets: str, **options: Unpack[QueryOptions]) -> Self:
        return self._scoped(await self._finder.find(_some(targets), cast(FindOptions, options)), _quoted(targets))

    async def get_elements(self, *targets: str, **options: Unpack[QueryOptions]) -> list[Self]:
        return self._each(await self._finder.find_all(_some(targets), cast(FindOptions, options)), targets)

    async def read(self, cursor: str = "") -> ReadResponse:
        """A bounded view of the whole page. Pass a response's `cursor` for the rest."""
        return await self._finder.read(cursor)

    async def screenshot(self, file: File | None = None, *, mask: bool = True) -> bytes:
        """A PNG of the viewport, with the fields painted over unless `mask` is false."""
        image = await (masked_screenshot(self._finder) if mask else self._driver.screenshot())
        if file is not None:
            Path(file).write_bytes(image)
        return image

    async def session(
        self,
        name: str,
        target_url: str,
        login: Callable[[Self], Awaitable[object]] | None = None,
        **options: Unpack[SessionOptions],
    ) -> Literal["restored", "logged in"]:
        """Ends signed in at `target_url`, and runs `login` only if it must. Without `login`, a person signs in."""
        return await sign_in(self._finder, name, target_url, (lambda: login(self)) if login else None, options)

    async def _act(self, verb: Verb, targets: Sequence[str], value: Any, options: ActionOptions) -> ActionResult:
        driver = self._driver
        to_focus = verb == "press" and not targets and self._finder.scope is None
        if self._finder.scope is None and not to_focus:
            _some(targets)
        query = _for(_ACTIONS[verb], options)
        if verb == "select":
            query["option"] = value

        async def prepare(seconds: float) -> tuple[Any, Hop | None]:
            if to_focus:
                return None, None
            patience = Patience(driver, seconds)
            element, hop = await self._locate(targets, {**query, "timeout": seconds})
            await driver.prepare(verb, element, patience.left)
            if verb == "submit" and (fault := await driver.run_on(element, "submitFault")):
                raise NothingHappened(fault)
            return element, hop

        async def perform(located: tuple[Any, Hop | None], seconds: float) -> None:
            element, hop = located
            if verb == "submit":
                await driver.run_on(element, "submit")
            elif hop and verb in CLICKS:
                await trapped(driver, hop, seconds, lambda: driver.perform(verb, element, value, seconds))
            else:
                await driver.perform(verb, element, value, seconds)

        # A single key is a typed character.
        shown = verb == "select" or (verb == "press" and len(value) > 1)
        words = (verb, _quoted([value]) if shown else "", _quoted(targets), self._trail)
        return await act(self._finder, Plan(" ".join(filter(None, words)), prepare, perform), **options)

    async def _locate(self, targets: Sequence[str], options: FindOptions) -> tuple[Any, Hop | None]:
        if not targets and self._finder.scope is not None:
            return self._finder.scope, self._found.hop if self._found else None
        found = await self._finder.find(_some(targets), options)
        return found.element, found.hop

    def _question(self, targets: Sequence[str], options: QueryOptions) -> tuple[Sequence[str], FindOptions]:
        if not targets and self._finder.scope is not None:
            return [_ITSELF], {**_for("inspect", options), "syntax": "xpath"}
        return _some(targets), _for("inspect", options)

    async def _inspect(self, targets: Sequence[str], options: QueryOptions) -> pb.Match:
        return (await self._finder.find(*self._question(targets, options))).match

    def _each(self, found: Sequence[Found], targets: Sequence[str]) -> list[Self]:
        return [self._scoped(one, f"{_quoted(targets)} #{number}") for number, one in enumerate(found, 1)]

    def _scoped(self, found: Found, words: str) -> Self:
        element = object.__new__(type(self))
        AsyncVerbs.__init__(element, self._finder.inside(found))
        element._found = found
        element._trail = f"in {words} {self._trail}".strip()
        return element


def _for(action: Action, options: QueryOptions) -> FindOptions:
    return cast(FindOptions, {**options, "action": action})


def _some(targets: Sequence[str]) -> Sequence[str]:
    if not targets:
        raise TypeError("name a target: CSS, XPath or a description")
    return targets


def _quoted(targets: Sequence[str]) -> str:
    return " or ".join(f'"{target}"' for target in targets)


def _targets_and_value(arguments: Sequence[str]) -> tuple[Sequence[str], str]:
    """Reads `(value)` and `(target, value, *fallbacks)`."""
    first, *rest = _some(arguments)
    return ([first, *rest[1:]], rest[0]) if rest else ([], first)


def _shows(answer: Answer) -> bool:
    if answer.response.presence == pb.PRESENCE_UNSPECIFIED:
        raise refusal(answer.description, answer.response)
    return answer.response.presence == pb.PRESENCE_VISIBLE
