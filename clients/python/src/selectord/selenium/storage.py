"""Cookies and local storage through WebDriver, which reaches only those of the page that it shows."""

from typing import Any
from urllib.parse import urlsplit

from selenium.webdriver.remote.webdriver import WebDriver

from selectord.driver import WRITE_LOCAL_STORAGE, Storage

_READ = """return { origin: location.origin,
  localStorage: Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) })) }"""


def read(browser: WebDriver) -> Storage:
    cookies = [{**cookie, "expires": cookie.get("expiry", -1)} for cookie in browser.get_cookies()]
    for cookie in cookies:
        cookie.pop("expiry", None)
    return {"cookies": cookies, "origins": [browser.execute_script(_READ)]}


def write(browser: WebDriver, storage: Storage, *, keep: bool) -> None:
    items = {origin["origin"]: origin["localStorage"] for origin in storage["origins"]}
    for origin, local in items.items():
        if not _visit(browser, origin):
            continue
        browser.execute_script(f"({WRITE_LOCAL_STORAGE})([...arguments])", local, keep)
        for cookie in storage["cookies"]:
            if f".{urlsplit(origin).hostname}".endswith(f".{cookie['domain'].lstrip('.')}"):
                browser.add_cookie(_for_webdriver(cookie if keep else {**cookie, "expires": 1}))


def _visit(browser: WebDriver, origin: str) -> bool:
    """Opens some page of the origin, first trying one that seldom redirects or runs the application."""
    for path in ("/robots.txt", "/"):
        browser.get(origin + path)
        if browser.execute_script("return location.origin") == origin:
            return True
    return False


def _for_webdriver(cookie: dict[str, Any]) -> dict[str, Any]:
    converted: dict[str, Any] = {
        key: cookie[key] for key in ("name", "value", "path", "secure", "httpOnly", "sameSite") if key in cookie
    }
    # Naming the domain of a host-only cookie would open it to subdomains.
    if cookie["domain"].startswith("."):
        converted["domain"] = cookie["domain"]
    if cookie["expires"] >= 0:
        converted["expiry"] = int(cookie["expires"])
    return converted
