"""Redmine 5.0.4 (GPL-2.0-or-later), the project tracker, from Debian's package on SQLite. The data is made up."""

import contextlib
import secrets
import shutil
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.apt("redmine=5.0.4-*", "redmine-sqlite=5.0.4-*", "ruby-webrick")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    # Redmine keeps its files beside its code, so it runs from a copy.
    root = site.data / "redmine"
    shutil.copytree("/usr/share/redmine", root, ignore=shutil.ignore_patterns("instances", "database.yml"))
    instance = root / "instances/default"
    for name in ("config", "files", "log", "tmp"):
        (instance / name).mkdir(parents=True)
    (instance / "config/database.yml").write_text(f"production: {{adapter: sqlite3, database: {site.data}/db.sqlite}}")
    (instance / "config/secret_key.txt").write_text(secrets.token_hex())
    (root / "Gemfile.local").write_text("gem 'webrick'")
    env = {"RAILS_ENV": "production", "RAILS_SERVE_STATIC_FILES": "1"}
    site.run("rake", "-sC", root, "db:migrate", "VERBOSE=false", env=env)
    site.run("ruby", root / "bin/rails", "runner", site.source / "seed.rb", env=env)
    port = free_port()
    with site.server(port, "rackup", "-o", "127.0.0.1", "-p", str(port), root / "config.ru", env=env) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    tab.goto(f"{url}/login")
    tab.fill("#username", "admin")
    tab.fill("#password", "made-up-password")
    tab.click("#login-submit")
    tab.wait_for_selector("#loggedas")

    tab.goto(f"{url}/projects/ferry/issues")
    freeze("issues")

    tab.click("#issue-4 td.status", button="right")
    tab.wait_for_selector("#context-menu ul")
    freeze("menu")

    tab.goto(f"{url}/issues/1")
    freeze("issue")

    tab.goto(f"{url}/projects/ferry/issues/new")
    tab.click("#issue-form input[name=commit]")
    tab.wait_for_selector("#errorExplanation")
    tab.wait_for_load_state()
    freeze("form")

    tab.goto(f"{url}/projects/ferry/settings/members")
    tab.get_by_role("link", name="New member").click()
    tab.wait_for_selector("#ajax-modal .roles-selection")
    freeze("dialog")

    tab.goto(f"{url}/projects/ferry/time_entries")
    freeze("time")

    tab.goto(f"{url}/users/5/edit")
    tab.click("#tab-content-general input[name=commit]")
    tab.wait_for_selector("#flash_notice")
    tab.wait_for_load_state()
    freeze("user")
