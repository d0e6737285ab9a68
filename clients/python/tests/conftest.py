"""Run these tests with `clients/test python`, which sets up the binary, the data directory and an offline Chromium."""

import uuid

import pytest

from selectord import Client, set_default_client
from servers import Site
from tabs import PlaywrightTab, SeleniumTab


def pytest_addoption(parser):
    parser.addoption("--shop-runs", type=int, default=24, help="how many purchases to disturb (default: 24)")


class SpyClient(Client):
    """Keeps each request that it sends, and the last response of each search."""

    def __init__(self, **options):
        super().__init__(**{"namespace": uuid.uuid4().hex, "timeout": 3, **options})
        self.requests = []
        self.responses = []
        self.listeners.append(lambda _, response: self.responses.append(response))

    def call(self, method, request, reply):
        self.requests.append(type(request).FromString(request.SerializeToString()))
        return super().call(method, request, reply)


@pytest.fixture
def use_client():
    """Makes a client with a cache of its own, and makes it the default."""
    made = []

    def use(**options):
        made.append(SpyClient(**options))
        set_default_client(made[-1])
        return made[-1]

    yield use
    set_default_client(None)
    for client in made:
        client.close()


@pytest.fixture(autouse=True)
def client(use_client):
    return use_client()


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture(scope="session")
def _playwright():
    with PlaywrightTab.launch() as tab:
        yield tab


@pytest.fixture(scope="session")
def _selenium():
    with SeleniumTab.launch() as tab:
        yield tab


@pytest.fixture(params=["playwright", "selenium"])
def tab(request):
    """The test runs once on each driver."""
    return request.getfixturevalue(f"_{request.param}")


@pytest.fixture
def playwright_tab(_playwright):
    """For what the drivers have no part in, such as the capture script."""
    return _playwright
