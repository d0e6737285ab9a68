"""Starting, sharing and reaching a daemon."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from selectord import Client, DaemonError, DaemonUnavailable, SelectordError
from selectord.v1 import resolution_pb2 as pb
from servers import BINARY, Daemon, eventually


def resolve(client):
    request = pb.ResolveRequest(description="Save button", page={"html": "<button>Save</button>"})
    return client.call("Resolve", request, pb.ResolveResponse).source


def test_clients_share_one_daemon_which_exits_when_idle_and_comes_back(tmp_path):
    clients = [Client(data_dir=tmp_path, idle_exit=1) for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        assert pb.SOURCE_LOCAL in list(pool.map(resolve, clients))
    assert [resolve(client) for client in clients] == [pb.SOURCE_CACHE] * 4
    eventually(lambda: not (tmp_path / "address").exists())
    assert resolve(clients[0]) == pb.SOURCE_CACHE


def test_a_client_never_gets_a_chain_that_it_did_not_ask_for(tmp_path, site):
    with Daemon(tmp_path), pytest.raises(SelectordError, match=r"chain|model"):
        resolve(Client(data_dir=tmp_path, models=[site.model([])[0]]))


def test_a_token(tmp_path):
    token = "a-token-for-this-test-only-0123456789"
    (tmp_path / "config.toml").write_text(f'[[tokens]]\ntoken = "{token}"\n')
    with Daemon(tmp_path, f"--config={tmp_path / 'config.toml'}") as daemon:
        assert resolve(Client(address=daemon.address, token=token)) == pb.SOURCE_LOCAL
        with pytest.raises(DaemonError) as refused:
            resolve(Client(address=daemon.address))
    assert refused.value.kind == "ERROR_KIND_UNAUTHENTICATED"


def test_a_named_daemon_that_is_gone_is_not_replaced(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = Client(address=daemon.address)
        resolve(client)
    with pytest.raises(DaemonUnavailable):
        resolve(client)


def test_a_daemon_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text("colour = 'red'")
    with pytest.raises(DaemonUnavailable, match="colour"):
        resolve(Client(data_dir=tmp_path, config=tmp_path / "config.toml"))
    monkeypatch.setenv("SELECTORD_BIN", str(tmp_path / "absent"))
    with pytest.raises(DaemonUnavailable, match="absent"):
        resolve(Client())


def test_the_cache_exports_as_native_locators(playwright_tab, site, client):
    playwright_tab.open(site.url("/verbs.html"))
    playwright_tab.find("Preview button")
    command = [BINARY, "cache", "export", "--as=playwright", f"--namespace={client.namespace}"]
    assert "Preview" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
