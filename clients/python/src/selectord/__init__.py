"""Find elements by description. Start at `selectord.playwright` or `selectord.selenium`."""

from selectord.actions import ActionResult
from selectord.client import Client, default_client, set_default_client
from selectord.errors import (
    ActionError,
    Ambiguous,
    DaemonError,
    DaemonUnavailable,
    ExpectationFailed,
    Handoff,
    KeyConflict,
    LoginFailed,
    NotActionable,
    NotFound,
    PageChanged,
    Refusal,
    ReplayMiss,
    SelectordError,
    Uncertain,
    Unsure,
    WrongState,
)

__all__ = [
    "ActionError",
    "ActionResult",
    "Ambiguous",
    "Client",
    "DaemonError",
    "DaemonUnavailable",
    "ExpectationFailed",
    "Handoff",
    "KeyConflict",
    "LoginFailed",
    "NotActionable",
    "NotFound",
    "PageChanged",
    "Refusal",
    "ReplayMiss",
    "SelectordError",
    "Uncertain",
    "Unsure",
    "WrongState",
    "default_client",
    "set_default_client",
]
