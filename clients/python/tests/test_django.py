"""Django's admin, by description and with no model. Add `-s` to see where the answers came from."""

import json
import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import flows
from flows import Step
from selectord.recording import Recording
from servers import CLIENTS

PASSWORD = "correct-horse-battery"
LOG_IN = [
    Step("type_text", "Username field", "#id_username", "admin"),
    Step("type_text", "Password field", "#id_password", PASSWORD),
    Step("click", "Log in button", "#login-form [type=submit]", leads_to="/admin/"),
]
MANAGE_USERS = [
    Step("click", "Add link for Users", ".model-user .addlink", leads_to="/add/"),
    Step("type_text", "Username field", "#id_username", "dave"),
    Step("type_text", "Password field", "#id_password1", "a-long-passphrase"),
    Step("type_text", "Password confirmation field", "#id_password2", "a-long-passphrase"),
    Step("click", "Save button", "[name=_save]", leads_to="/change/"),
    Step("click", "Users link in the breadcrumbs", ".breadcrumbs [href$='/user/']", leads_to="/user/"),
    Step("click", "No in the staff status filter", "[href='?is_staff__exact=0']", leads_to="is_staff"),
    Step("type_text", "Search box", "#searchbar", "bob"),
    Step("click", "Search button", "#changelist-search [type=submit]", leads_to="q=bob"),
    Step("click", "checkbox in the row for bob", ".action-select[value='3']"),
    Step("select_option", "Action dropdown", "select[name=action]", "Delete selected users"),
    Step("click", "Go button", "button[name=index]"),
    Step("click", "Yes, I'm sure button", ".delete-confirmation #content [type=submit]"),
    Step("get_text", "success message", ".messagelist .success"),
    Step("click", "Log out", "#logout-form button", leads_to="/logout/"),
]


@contextmanager
def admin(version, database):
    environment = {**os.environ, "PYTHONPATH": str(CLIENTS / "python/.django-4.2") if version == "4.2" else ""}
    command = [sys.executable, Path(__file__).parent / "apps/admin_site.py", database]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            port, running = server.stdout.readline().decode().split()
            assert running.startswith(version)
            yield f"http://127.0.0.1:{port}/admin/"
        finally:
            server.kill()


def query(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return [value for (value,) in connection.execute(statement)]


def run_flow(tab, version, database):
    with admin(version, database) as url:
        tab.open(url)
        results = flows.run(tab, LOG_IN + MANAGE_USERS)
    assert query(database, "select username from auth_user order by 1") == ["admin", "alice", "bobby", "carol", "dave"]
    print(f"Django {version}, {database.stem}: {dict(results)}")
    return results


def test_the_flow_recorded_on_4_2_runs_on_5_2(playwright_tab, use_client, tmp_path):
    fixtures = tmp_path / "fixtures.jsonl"
    recording = Recording(use_client(), fixtures)
    assert set(run_flow(playwright_tab, "4.2", tmp_path / "recorded")) <= {"local", "cache"}
    recording.save()
    assert PASSWORD not in fixtures.read_text()

    Recording(use_client(), fixtures)
    upgraded = run_flow(playwright_tab, "5.2", tmp_path / "upgraded")
    assert set(upgraded) <= {"cache", "healed", "local"}
    assert upgraded["cache"] > upgraded.total() / 2

    use_client(mode="replay", fixtures=fixtures)
    assert set(run_flow(playwright_tab, "5.2", tmp_path / "replayed")) <= {"cache", "ReplayMiss"}


def test_a_saved_login_is_used_until_it_expires(tab, tmp_path):
    database, file = tmp_path / "database", tmp_path / "logins/admin.json"
    with admin("5.2", database) as url:

        def new_run(**options):
            tab.reset()
            options = {"directory": file.parent, "expected": "Log out", **options}
            result = tab.web.session("admin", url, lambda _: flows.run(tab, LOG_IN), **options)
            assert tab.run("document.title").startswith("Site administration")
            return result

        assert [new_run(), new_run()] == ["logged in", "restored"]
        query(database, "update django_session set expire_date = '2000-01-01'")
        assert new_run() == "logged in"
        saved = json.loads(file.read_text())
        file.write_text(json.dumps({**saved, "cookies": [{**one, "expires": 1000} for one in saved["cookies"]]}))
        assert [new_run(), new_run()] == ["logged in", "restored"]

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    assert subprocess.check_output(["git", "status", "--short", "logins"], cwd=tmp_path) == b""
