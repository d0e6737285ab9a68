"""Flower 2.0.1 (BSD-3-Clause), the monitor of Celery, watching two workers on a Redis broker. The tasks are made up."""

import contextlib
import shutil
import time
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.apt("redis-server=5:7.0.*")
    site.pip("flower==2.0.1", "celery==5.4.0", "kombu==5.4.2", "redis==5.0.8", "tornado==6.4.2")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    shutil.copy(site.source / "shop.py", site.data)
    redis, port = free_port(), free_port()
    broker = f"redis://127.0.0.1:{redis}/0"
    env = {"CELERY_BROKER_URL": broker, "CELERY_RESULT_BACKEND": broker, "FLOWER_UNAUTHENTICATED_API": "true"}
    celery = ("celery", "--workdir", site.data, "--app", "shop")
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            site.server(redis, "redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", "")
        )
        for name, queues in (("packing", "orders,refunds"), ("office", "reports")):
            # Workers listen on no port, so the broker's stands in.
            worker = ("worker", f"--hostname={name}@shop", f"--queues={queues}", "--concurrency=1")
            stack.enter_context(site.server(redis, *celery, *worker, env=env))
        flower = ("flower", "--address=127.0.0.1", f"--port={port}")
        url = stack.enter_context(site.server(port, *celery, *flower, env=env))
        time.sleep(3)  # Flower subscribes to events after it starts to listen.
        site.run("python", site.data / "shop.py", env=env)
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.wait_for_timeout(1500)
        freeze(screen)

    tab.request.get(f"{url}/api/workers?refresh=1")
    tab.goto(url)
    tab.locator("th", has_text="Worker").click()  # Until sorted, workers are in the order they were heard from.
    settle("workers")

    tab.goto(f"{url}/tasks")
    settle("tasks")
    tab.locator("tr", has_text="FAILURE").get_by_role("link").first.click()
    settle("task")

    tab.goto(f"{url}/worker/packing@shop")
    tab.click(".dropdown-toggle")
    settle("pool")
    tab.keyboard.press("Escape")

    tab.click("a[href='#tab-queues']")
    settle("queues")

    tab.click("a[href='#tab-limits']")
    row = tab.locator("#tab-limits tr", has_text="shop.send_invoice")
    row.locator("input").first.fill("10")
    row.get_by_role("button").first.click()
    tab.wait_for_selector(".alert:visible")
    settle("limits")
