"""DokuWiki 2022-07-31 (GPL-2.0-only) as Debian packages it: the wiki of a sailing club, whose data is made up. The
account is `admin`, with the password `spinnaker`."""

import contextlib
import shutil
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port

DATA_FOLDERS = ("attic", "cache", "index", "locks", "log", "media", "media_attic", "media_meta", "meta", "pages", "tmp")


def install(site: Site) -> None:
    site.apt("dokuwiki=0.0.20220731.*", "php-cli", "php-gd", "php-mbstring")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    root = site.data / "www"
    # Without Debian's preload.php, the configuration is read from conf/ beside the code.
    shutil.copytree("/usr/share/dokuwiki", root, ignore=shutil.ignore_patterns("preload.php", ".htaccess"))
    shutil.copytree("/etc/dokuwiki", root / "conf", ignore=shutil.ignore_patterns("*local.php", "*.auth.php"))
    shutil.copy(site.source / "local.php", root / "conf")
    for name in ("users.auth.php", "acl.auth.php"):
        (root / "conf" / name).touch()
    for name in DATA_FOLDERS:
        (site.data / name).mkdir()
    site.run("php", site.source / "seed.php", root)
    port = free_port()
    with site.server(port, "php", "-S", f"127.0.0.1:{port}", "-t", root, env={"PHP_CLI_SERVER_WORKERS": "3"}) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(query: str) -> None:
        tab.goto(f"{url}/doku.php?{query}", wait_until="networkidle")

    def settle(screen: str) -> None:
        tab.wait_for_load_state("networkidle")
        tab.wait_for_function("!jQuery.active && !jQuery(':animated').length")
        freeze(screen)

    def log_in(password: str) -> None:
        tab.fill("[name=u]", "admin")
        tab.fill("[name=p]", password)
        tab.press("[name=p]", "Enter")

    go("id=start&do=login")
    log_in("mainsail")
    tab.wait_for_selector("div.error")
    settle("login")

    log_in("spinnaker")
    tab.wait_for_selector(".logout")
    go("id=fleet")
    settle("page")

    go("id=fleet&do=revisions")
    settle("revisions")

    go("do=search&q=harbour")
    tab.click(".toggleAssistant")
    tab.locator(".advancedOptions .current").last.click()
    settle("search")

    go("do=admin&page=usermanager")
    settle("users")

    go("do=media&ns=charts&image=charts:estuary.png&tab_details=view")
    settle("media")

    go("id=safety&do=edit")
    tab.click("#tool__bar [title='Select Headline']")
    settle("editor")
