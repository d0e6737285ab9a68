"""One browser tab, the same to a test whichever driver is behind it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import Error, sync_playwright
from selenium import webdriver
from selenium.common.exceptions import WebDriverException

import selectord.playwright
import selectord.selenium


class _Tab:
    def find(self, description, **options):
        return self.api.find(self.native, description, **options)

    def find_all(self, description, **options):
        return self.api.find_all(self.native, description, **options)

    @property
    def web(self):
        return self.api.Web(self.native)


class PlaywrightTab(_Tab):
    api = selectord.playwright
    error = Error

    def __init__(self, browser):
        self._browser = browser
        self.native = None
        self.reset()

    @classmethod
    @contextmanager
    def launch(cls):
        with sync_playwright() as playwright:
            yield cls(playwright.chromium.launch(executable_path=shutil.which("chromium")))

    def reset(self):
        """Forgets all cookies and storage, as a new run would."""
        if self.native:
            self.native.context.close()
        self.native = self._browser.new_context().new_page()

    def open(self, url):
        self.native.goto(url)

    def run(self, expression):
        return self.native.evaluate(expression)

    def run_on(self, element, function):
        return element.evaluate(function)

    def click(self, element):
        element.click(timeout=1000)

    def accept_dialog_of(self, action):
        self.native.once("dialog", lambda dialog: dialog.accept())
        action()


class SeleniumTab(_Tab):
    api = selectord.selenium
    error = WebDriverException

    def __init__(self, browser):
        self.native = browser

    @classmethod
    @contextmanager
    def launch(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.add_argument("--headless")
        options.add_argument("--window-size=1280,860")
        with webdriver.Chrome(options) as browser:
            yield cls(browser)

    def reset(self):
        origin = self.run("location.origin")
        self.native.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
        self.native.execute_cdp_cmd("Network.clearBrowserCookies", {})
        self.open("about:blank")

    def open(self, url):
        self.native.get(url)

    def run(self, expression):
        return self.native.execute_script(f"return {expression}")

    def run_on(self, element, function):
        with element.entered():
            return self.native.execute_script(f"return ({function})(arguments[0])", element)

    def click(self, element):
        element.click()

    def accept_dialog_of(self, action):
        action()
        self.native.switch_to.alert.accept()
