"""One exception for each way in which a search or an action can end without success."""

from collections.abc import Sequence

from selectord.v1 import resolution_pb2 as pb


class SelectordError(Exception):
    """The base of all of them."""


class DaemonUnavailable(SelectordError):
    """The daemon could not be found, started or reached."""


class DaemonError(SelectordError):
    """The daemon refused a call. `kind` is the name of an ErrorKind."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class ReplayMiss(DaemonError):
    """The fixtures hold no answer for this description on this page."""


class KeyConflict(DaemonError):
    """The idempotency key belongs to another action."""


class PageChanged(SelectordError):
    """The element that was resolved is no longer the one in the page."""


class Refusal(SelectordError):
    """An outcome other than FOUND. `options` are the best elements, and `response` is the whole answer."""

    summary = ""

    def __init__(self, description: str, response: pb.ResolveResponse) -> None:
        self.description = description
        self.response = response
        self.options: Sequence[pb.Match] = list(response.candidates)
        lines = [f"{description!r} {self.summary}: {response.reason}"]
        lines += [f"  {number}. {_in_words(option)}" for number, option in enumerate(self.options, 1)]
        if response.HasField("opener"):
            lines.append(f"  it is shown by {_in_words(response.opener)}")
        lines += [f"  not seen: {part}" for part in response.unseen]
        super().__init__("\n".join(lines))


class NotFound(Refusal):
    summary = "was not found"


class Ambiguous(Refusal):
    summary = "is ambiguous"


class NotActionable(Refusal):
    summary = "cannot be used"


class Unsure(Refusal):
    summary = "has only guesses"


class WrongState(Refusal):
    """`wait_for` found the element, but not as it was to be."""

    summary = "is there"


class ActionError(SelectordError):
    """An action that did not end as done. `status` is "failed" or "uncertain"."""

    status = ""


class Handoff(ActionError):
    """Nothing happened, and one more try did not help. It carries what a person needs to take over."""

    status = "failed"

    def __init__(self, action: str, cause: Exception, url: str, screenshot: bytes | None) -> None:
        reason = str(cause) if isinstance(cause, SelectordError) else str(cause).partition("\n")[0]
        # A query or a fragment can hold a token, and messages end up in logs.
        place = url.partition("?")[0].partition("#")[0]
        super().__init__(f"{action} failed at {place}, and nothing happened: {reason}")
        self.url = url
        self.options: Sequence[pb.Match] = cause.options if isinstance(cause, Refusal) else []
        self.screenshot = screenshot
        """A PNG with the fields masked, or None if the page could not give one."""


class Uncertain(ActionError):
    """It may have happened, so it is not tried again. `recorded` is true if an earlier call with this key ended so."""

    status = "uncertain"

    def __init__(self, action: str, detail: str, *, recorded: bool = False) -> None:
        super().__init__(f"{action} may have happened: {detail}; check its effect before you act again")
        self.detail = detail
        self.recorded = recorded


class ExpectationFailed(Uncertain):
    """The action was carried out, but its expected effect did not show in time."""


class LoginFailed(SelectordError):
    """The login ran, and the target still does not show a signed-in page."""


def refusal(description: str, response: pb.ResolveResponse) -> Refusal:
    kinds = {pb.OUTCOME_NOT_FOUND: NotFound, pb.OUTCOME_AMBIGUOUS: Ambiguous, pb.OUTCOME_NOT_ACTIONABLE: NotActionable}
    return kinds.get(response.outcome, Unsure)(description, response)


def daemon_error(kind: str, message: str) -> DaemonError:
    kinds = {"ERROR_KIND_REPLAY_MISS": ReplayMiss, "ERROR_KIND_KEY_CONFLICT": KeyConflict}
    return kinds.get(kind, DaemonError)(kind, message)


def _in_words(match: pb.Match) -> str:
    words = f"{match.role or match.tag} {match.name!r}"
    if match.context:
        words += f" in {match.context!r}"
    words += f" ({match.selector})"
    return f"{words}; say {match.suggestion!r}" if match.suggestion else words
