"""Datasette 0.65 (Apache-2.0), a browser of SQLite databases, over a town's register of trees. The data is made up."""

import contextlib
import sqlite3
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.pip("datasette==0.65.7")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    database = site.data / "parks.db"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript((site.source / "parks.sql").read_text(encoding="utf-8"))
    port = free_port()
    options = ["--metadata", site.source / "metadata.json", "--setting", "default_page_size", "10"]
    options += ["--setting", "facet_suggest_time_limit_ms", "2000", "--setting", "facet_time_limit_ms", "2000"]
    with site.server(port, "datasette", database, "--port", str(port), *options) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    for screen, path in {
        "database": "parks",
        "facets": "parks/trees?_facet=species&_facet=condition&_facet=district_id&height_m__gt=8&_sort_desc=height_m",
        "row": "parks/districts/2",
        "query": "parks?sql=select+species,+count(*)+as+trees,+max(height_m)+as+tallest+from+trees+group+by+species",
        "canned": "parks/inspections_by_inspector?inspector=Noor+Haddad&since=2024-01-01",
        "error": "parks?sql=select+*+from+benches",
    }.items():
        tab.goto(f"{url}/{path}", wait_until="networkidle")
        freeze(screen)

    tab.goto(f"{url}/parks/inspections", wait_until="networkidle")
    tab.click("th.col-inspector svg")
    tab.get_by_role("link", name="Sort descending").wait_for()
    freeze("menu")
