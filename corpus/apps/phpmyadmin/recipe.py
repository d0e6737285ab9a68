"""phpMyAdmin 5.2 (GPL-2.0-only) as Debian packages it, on the database of a bookshop, whose data is made up. The user
and the password are both `bookshop`."""

import contextlib
import shutil
from collections.abc import Iterator

from playwright.sync_api import Page

from tool import mariadb
from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.apt("phpmyadmin=4:5.2.*", "dbconfig-no-thanks", *mariadb.PACKAGES)


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    root = site.data / "www"
    shutil.copytree("/usr/share/phpmyadmin", root, ignore=shutil.ignore_patterns("doc", "locale"))
    shutil.copy(site.source / "config.inc.php", root)
    # Debian's build has the path of its configuration written in.
    paths = root / "libraries/vendor_config.php"
    paths.write_text(paths.read_text().replace("'/etc/phpmyadmin/", "ROOT_PATH . '"))
    with mariadb.database(site, "bookshop", (site.source / "seed.sql").read_text()) as database_port:
        port = free_port()
        env = {"DATABASE_PORT": str(database_port), "PHP_CLI_SERVER_WORKERS": "3"}
        with site.server(port, "php", "-S", f"127.0.0.1:{port}", "-t", root, env=env) as url:
            yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(route: str) -> None:
        tab.goto(f"{url}/index.php?route={route}", wait_until="networkidle")

    def settle(screen: str) -> None:
        tab.wait_for_function("!jQuery.active && !jQuery(':animated').length")
        tab.wait_for_timeout(1000)
        freeze(screen)

    go("/")
    tab.fill("#input_username", "bookshop")
    tab.fill("#input_password", "bookshop")
    tab.click("#input_go")
    tab.wait_for_selector("#maincontainer")
    settle("home")

    go("/database/structure&db=bookshop")
    settle("tables")

    tab.locator("#tablesForm tr", has_text="orders").get_by_role("link", name="Drop").click()
    tab.wait_for_selector(".ui-dialog")
    settle("confirm")

    go("/sql&db=bookshop&table=books&pos=0")
    settle("rows")

    go("/table/structure&db=bookshop&table=customers")
    tab.locator("#tablestructure tr", has_text="email").locator(".dropdown-toggle").click()
    settle("columns")

    go("/table/change&db=bookshop&table=orders")
    tab.locator("#insertForm .ui-datepicker-trigger").first.click()
    settle("insert")

    go("/database/export&db=bookshop")
    settle("export")
