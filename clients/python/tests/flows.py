"""Runs a flow by description, and checks each answer against a selector that was written for that application."""

from collections import Counter
from dataclasses import dataclass

from selectord import Refusal, ReplayMiss, default_client
from selectord.v1 import resolution_pb2 as pb

_ACTIONS = {"click": "click", "type_text": "fill", "select_option": "select", "get_text": "read"}
# A shadow host and the control inside it are one answer, and so are a label and its control.
_IS = """(element) => {
  for (let node = element.control ?? element; node; node = node.getRootNode().host) if (node.matches(%r)) return true;
  return false;
}"""


@dataclass(frozen=True)
class Step:
    verb: str
    description: str
    truth: str
    """CSS that only the right element matches."""
    value: str | None = None
    leads_to: str = ""
    """A part of the URL that follows."""


def run(tab, steps):
    """Gives the source of each answer, or why there was none. A wrong element fails at once."""
    results = []
    for step in steps:
        tab.web.wait_for(step.truth, syntax="css")
        try:
            element = tab.find(step.description, action=_ACTIONS[step.verb], timeout=1)
        except (Refusal, ReplayMiss) as refusal:
            print(refusal)
            results.append(type(refusal).__name__)
            element = tab.find(step.truth, syntax="css")
        else:
            results.append(pb.Source.Name(default_client().responses[-1].source).removeprefix("SOURCE_").lower())
            assert tab.run_on(element, _IS % step.truth), f"{step.description!r} gave a wrong element"
        values = [] if step.value is None else [step.value]
        expectation = {"expect_url": step.leads_to} if step.leads_to else {}
        getattr(tab.api.Web(element), step.verb)(*values, **expectation)
    return Counter(results)
