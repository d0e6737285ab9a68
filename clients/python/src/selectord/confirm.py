"""Follows matches into the live page, which must still agree with the daemon."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from selectord.driver import Driver, Hop
from selectord.errors import PageChanged
from selectord.snapshot import Path, Snapshot
from selectord.v1 import resolution_pb2 as pb


@dataclass(frozen=True)
class Found:
    element: Any
    match: pb.Match
    hop: Hop
    """The part of the way to it that lies in its own document."""


async def confirm(driver: Driver, snapshot: Snapshot, description: str, matches: Sequence[pb.Match]) -> list[Found]:
    """The driver's element for each match, with at most one call to each document. Raises PageChanged."""
    routes = [_by_document(snapshot, match) for match in matches]
    work: dict[str, tuple[Snapshot, list[Path]]] = {}
    for route in routes:
        for document, path in route:
            work.setdefault(document.version, (document, []))[1].append(path)
    handles = {}
    for version, (document, paths) in work.items():
        confirmed = document.confirmed_early(paths) or await driver.run(
            document.frame, "confirm", version, paths, driver.wants_elements
        )
        if "fault" in confirmed:
            raise PageChanged(f"the page changed after it was read: {confirmed['fault']}")
        document.answers[description] = paths
        handles[version] = iter(confirmed["elements" if driver.wants_elements else "locators"])
    ways = [
        [Hop(document.frame, path, next(handles[document.version])) for document, path in route] for route in routes
    ]
    return [Found(driver.element(hops), match, hops[-1]) for match, hops in zip(matches, ways, strict=True)]


def _by_document(document: Snapshot, match: pb.Match) -> list[tuple[Snapshot, Path]]:
    route: list[tuple[Snapshot, Path]] = [(document, [])]
    for step in match.path:
        route[-1][1].append(_step(step))
        if step.frame:
            document = dict(document.children)[step.row]
            route.append((document, []))
    route[-1][1].append(_step(match))
    return route


def _step(step: pb.Step | pb.Match) -> dict[str, Any]:
    return {"selector": step.selector, "row": step.row, "guard": step.guard}
