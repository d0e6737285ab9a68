"""pytest options to record and replay resolutions, and heals in the test report. Safe under xdist."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

from selectord.client import Client, default_client, heal_in_words
from selectord.recording import Recording
from selectord.v1 import resolution_pb2 as pb

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

_HEAL = "selectord heal"
_MODES = ("live", "offline", "record", "replay")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("selectord")
    group.addoption("--selectord", choices=_MODES, help="how descriptions are resolved (default: live)")
    group.addoption("--selectord-fixtures", metavar="FILE", help="the file to record into or replay from")
    parser.addini("selectord", "default of --selectord")
    parser.addini("selectord_fixtures", "default of --selectord-fixtures", default="selectord-fixtures.jsonl")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Run(config), "selectord-run")


@pytest.fixture(scope="session")
def selectord_client() -> Client:
    """The client that `find` and `Web` use in this run."""
    return default_client()


class _Run:
    def __init__(self, config: pytest.Config) -> None:
        self._mode: Any = config.getoption("selectord") or config.getini("selectord") or None
        if self._mode not in (None, *_MODES):
            raise pytest.UsageError(f"selectord must be one of {', '.join(_MODES)}, not {self._mode!r}")
        option = config.getoption("selectord_fixtures")
        self._path = (
            config.invocation_params.dir / option if option else config.rootpath / config.getini("selectord_fixtures")
        )
        if self._mode == "replay" and not self._path.is_file():
            raise pytest.UsageError(f"there is no {self._path} to replay; run pytest --selectord=record first")
        self._recording: Recording | None = None
        self._started = False
        self._pending: list[str] = []
        self._heals: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        # Not at start-up, so that only the processes that run tests reach for a daemon.
        if not self._started:
            if self._mode == "record":
                self._recording = Recording(default_client(), self._path)
            elif self._mode:
                default_client().use_mode(self._mode, self._path if self._mode == "replay" else None)
            self._started = True
        if self._note not in default_client().listeners:
            default_client().listeners.append(self._note)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        item.user_properties += [(_HEAL, heal) for heal in dict.fromkeys(self._pending)]
        self._pending.clear()
        return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown":
            self._heals += [f"{report.nodeid}: {heal}" for name, heal in report.user_properties if name == _HEAL]

    def pytest_sessionfinish(self) -> None:
        if self._recording:
            self._recording.save()

    def pytest_terminal_summary(self, terminalreporter: "TerminalReporter") -> None:
        if self._heals:
            terminalreporter.section("selectord heals")
            for heal in self._heals:
                terminalreporter.line(heal)

    def _note(self, description: str, response: pb.ResolveResponse) -> None:
        if response.source == pb.SOURCE_HEALED:
            self._pending.append(heal_in_words(description, response))
