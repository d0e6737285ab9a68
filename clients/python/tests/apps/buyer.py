"""Clicks Buy for each line of its input: `buyer.py DAEMON_ADDRESS`, with lines of `URL KEY`.

Before and after each call to the daemon it prints where it is, and waits for a line. Then it prints how it ended.
"""

import shutil
import sys

from playwright.sync_api import sync_playwright

from selectord import ActionError, Client, DaemonUnavailable
from selectord.playwright import Web


class SteppingClient(Client):
    def call(self, method, request, reply):
        input(f"before {method}\n")
        response = super().call(method, request, reply)
        input(f"after {method}\n")
        return response


with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    for line in sys.stdin:
        url, key = line.split()
        page.goto(url)
        client = SteppingClient(address=sys.argv[1])
        try:
            ending = Web(page, client).click("Buy button", key=key, expect_url="/thanks", timeout=1).status
        except ActionError as error:
            ending = error.status
        except DaemonUnavailable:
            ending = "unavailable"
        client.close()
        print("ended", ending, flush=True)
