"""WordPress 6.1 (GPL-2.0-or-later) as Debian packages it: the administration of a bakery's blog, whose data is made
up. The account is `admin`, with the password `rye-and-spelt`."""

import contextlib
import shutil
from collections.abc import Iterator

from playwright.sync_api import Page

from tool import mariadb
from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.apt("wordpress=6.1.*", "wordpress-theme-twentytwentythree=6.1.*", "php-cli", *mariadb.PACKAGES)


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    root = site.data / "www"
    shutil.copytree("/usr/share/wordpress", root, ignore=shutil.ignore_patterns("wp-config.php", ".htaccess"))
    shutil.copy(site.source / "wp-config.php", root)
    with mariadb.database(site, "wordpress") as database_port:
        port = free_port()
        env = {"DATABASE_PORT": str(database_port), "SITE_PORT": str(port), "PHP_CLI_SERVER_WORKERS": "3"}
        site.run("php", site.source / "seed.php", root, env=env)
        with site.server(port, "php", "-S", f"127.0.0.1:{port}", "-t", root, env=env) as url:
            yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.wait_for_load_state("networkidle")
        tab.wait_for_function("!jQuery(':animated').length")
        freeze(screen)

    tab.goto(f"{url}/wp-login.php", wait_until="networkidle")
    tab.fill("#user_login", "admin")
    tab.fill("#user_pass", "rye-and-spelt")
    tab.click("#wp-submit")
    tab.hover("#wp-admin-bar-new-content")
    tab.wait_for_selector("#wp-admin-bar-new-post")
    settle("dashboard")

    tab.mouse.move(700, 50)
    tab.goto(f"{url}/wp-admin/edit.php")
    tab.hover("tr:has-text('Autumn opening hours')")
    tab.click("tr:has-text('Autumn opening hours') .editinline")
    settle("posts")

    tab.goto(f"{url}/wp-admin/edit-comments.php")
    tab.locator("#the-comment-list tr", has_text="Tobias Wren").locator(".column-author").hover()
    tab.locator("#the-comment-list tr", has_text="Tobias Wren").locator(".approve a").focus()
    settle("comments")

    tab.goto(f"{url}/wp-admin/options-general.php")
    tab.click("#submit")
    tab.wait_for_selector("#setting-error-settings_updated .notice-dismiss")
    settle("settings")

    tab.goto(f"{url}/wp-admin/post.php?post=100&action=edit")
    tab.wait_for_selector(".edit-post-welcome-guide")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Categories").click()
    tab.get_by_label("Recipes").wait_for()
    tab.click(".interface-more-menu-dropdown button")
    tab.wait_for_selector("[role=menu]")
    settle("editor")

    tab.goto(f"{url}/wp-admin/upload.php?item=200")
    tab.wait_for_selector(".edit-attachment-frame .details-image")
    settle("attachment")

    tab.goto(f"{url}/?p=100")
    tab.wait_for_load_state("networkidle")
    freeze("article")
