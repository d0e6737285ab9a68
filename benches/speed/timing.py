"""What every part of the benchmark shares: a case, a measurement and a stopwatch."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BINARY = os.environ["SELECTORD_BIN"]


@dataclass(frozen=True)
class Case:
    """A link or button that both selectord and Playwright find by its name."""

    file: Path
    name: str
    description: str
    css: str
    get_by_role_ms: float


@dataclass(frozen=True)
class Measurement:
    page: str
    work: str
    value: float
    peer: str = ""
    peer_value: float = 0.0


def median_ms(work: Callable[[], object], rounds: int) -> float:
    """The median of the rounds, after one that is not counted."""
    times = []
    for _ in range(1 + rounds):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
