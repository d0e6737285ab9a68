"""MediaWiki 1.39 (GPL-2.0-or-later), Debian's package, on SQLite and PHP's built-in server. The data is made up."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port

WIKI = Path("/usr/share/mediawiki")
USER, PASSWORD = "Marit", "made-up-password-42"
SETTINGS = """
$wgDefaultSkin = 'vector-2022';
$wgEnableEmail = false;
$wgPingback = false;
$wgHiddenPrefs = ['language', 'timecorrection']; // Their lists hold thousands of elements.
$wgMainCacheType = CACHE_DB;
$wgCacheDirectory = __DIR__ . '/cache';
$wgHooks['SetupAfterCache'][] = fn () => MWTimestamp::setFakeTime('20240315120000');
"""


def install(site: Site) -> None:
    site.apt("mediawiki=1:1.39.*", "php-cli", "php-sqlite3")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    port = free_port()
    settings = site.data / "LocalSettings.php"
    env = {"MW_CONFIG_FILE": str(settings)}

    def maintain(script: str, *arguments: str | Path) -> None:
        site.run("php", WIKI / "maintenance" / f"{script}.php", "--quiet", *arguments, env=env)

    places = [f"--dbpath={site.data}", f"--confpath={site.data}", f"--server=http://127.0.0.1:{port}", "--scriptpath="]
    parts = ["--dbtype=sqlite", "--skins=Vector", "--extensions=WikiEditor"]
    maintain("install", *places, *parts, f"--pass={PASSWORD}", "Harbour Wiki", USER)
    settings.write_text(settings.read_text() + SETTINGS)
    for editor in ("Tobias", "Ingrid"):
        maintain("createAndPromote", editor, PASSWORD)
    maintain("importDump", site.source / "pages.xml")
    maintain("runJobs")
    with site.server(port, "php", "-S", f"127.0.0.1:{port}", "-t", WIKI, env=env) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def go(title: str) -> None:
        tab.goto(f"{url}/index.php?title={title}", wait_until="networkidle")

    def settle(screen: str) -> None:
        tab.wait_for_load_state("networkidle")
        tab.wait_for_timeout(1000)
        freeze(screen)

    go("Special:UserLogin")
    tab.fill("#wpName1", USER)
    tab.fill("#wpPassword1", "wrong")
    tab.click("#wpLoginAttempt")
    settle("login")
    tab.fill("#wpPassword1", PASSWORD)
    tab.click("#wpLoginAttempt")
    tab.wait_for_selector("#pt-userpage-2")

    go("Skarvik_Lighthouse")
    tab.click("#p-personal-checkbox")
    settle("article")

    go("Skarvik_Lighthouse&action=history")
    settle("history")

    go("Ferry_routes&action=edit")
    tab.wait_for_selector(".tool[rel=link]")
    settle("edit")
    tab.click(".tool[rel=link]")
    tab.wait_for_selector(".ui-dialog")
    settle("dialog")

    go("Special:Search&search=harbour&profile=advanced&fulltext=1")
    settle("search")

    go("Special:Preferences#mw-prefsection-rendering")
    tab.wait_for_selector(".oo-ui-dropdownWidget:visible")
    settle("preferences")
