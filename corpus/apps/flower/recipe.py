"""Flower 2.0.1 (BSD-3-Clause), Celery's monitor, watching two workers of a shop. The data is made up."""

import contextlib
from collections.abc import Iterator

from playwright.sync_api import Page
from tool.site import Freeze, Site, free_port

WORKERS = {"billing@shop": "payments,refunds", "mailer@shop": "mail"}


def install(site: Site) -> None:
    site.apt("redis-server=5:7.0.*")
    site.pip("flower==2.0.1", "celery==5.4.0", "redis==5.2.1", "tornado==6.4.2")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    redis, port = free_port(), free_port()
    env = {"SHOP_REDIS": f"redis://127.0.0.1:{redis}", "PYTHONPATH": str(site.source), "PYTHONDONTWRITEBYTECODE": "1"}
    env["FLOWER_UNAUTHENTICATED_API"] = "true"
    celery = ["celery", "--app=shop"]
    with contextlib.ExitStack() as stack:
        flags = ["--bind", "127.0.0.1", "--port", str(redis), "--dir", site.data]
        stack.enter_context(site.server(redis, "redis-server", *flags))
        flags = ["--address=127.0.0.1", f"--port={port}", "--inspect_timeout=3000"]
        url = stack.enter_context(site.server(port, *celery, "flower", *flags, env=env))
        for name, queues in WORKERS.items():
            # A worker has no port of its own. The batch below waits until both are up.
            flags = [f"--hostname={name}", f"--queues={queues}", "--concurrency=1", "--without-mingle"]
            stack.enter_context(site.server(redis, *celery, "worker", *flags, env=env))
        site.run("python", "-m", "shop", env=env)
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str, text: str) -> None:
        tab.get_by_text(text).locator("visible=true").first.wait_for()
        tab.wait_for_timeout(800)
        freeze(screen)

    tab.request.get(f"{url}/api/workers?refresh=1")
    tab.goto(url)
    settle("workers", "mailer@shop")

    tab.get_by_role("link", name="Tasks").click()
    settle("tasks", "shop.refund_order")
    tab.locator("tr", has_text="FAILURE").get_by_role("link").first.click()
    settle("failed-task", "Card declined")

    tab.goto(f"{url}/worker/billing@shop")
    tab.locator(".dropdown-toggle").click()
    settle("pool-menu", "Shut Down")

    tab.reload()
    tab.locator("a[href='#tab-limits']").click()
    settle("limits", "shop.charge_card")

    tab.locator("a[href='#tab-queues']").click()
    tab.locator("#add-consumer-name").fill("disputes")
    tab.get_by_role("button", name="Add").click()
    settle("queues-toast", "add consumer disputes")
