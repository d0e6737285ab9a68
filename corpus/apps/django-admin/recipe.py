"""The admin site of Django 5.2 (BSD-3-Clause) over a few models of a veterinary clinic. The data is made up."""

import contextlib
from collections.abc import Iterator

from playwright.sync_api import Page

from tool.site import Freeze, Site, free_port


def install(site: Site) -> None:
    site.pip("django==5.2.20")


@contextlib.contextmanager
def start(site: Site) -> Iterator[str]:
    env = {
        "PYTHONPATH": str(site.source),
        "PYTHONDONTWRITEBYTECODE": "1",
        "DJANGO_SETTINGS_MODULE": "clinic.settings",
        "CLINIC_DATABASE": str(site.data / "clinic.db"),
    }
    site.run("django-admin", "migrate", "--run-syncdb", "--verbosity=0", env=env)
    site.run("django-admin", "shell", "--no-imports", "-c", "from clinic.seed import seed; seed()", env=env)
    port = free_port()
    with site.server(port, "django-admin", "runserver", "--noreload", f"127.0.0.1:{port}", env=env) as url:
        yield url


def visit(tab: Page, url: str, freeze: Freeze) -> None:
    def settle(screen: str) -> None:
        tab.wait_for_load_state("networkidle")
        freeze(screen)

    tab.goto(f"{url}/admin/")
    tab.fill("#id_username", "marta")
    tab.fill("#id_password", "made-up-password")
    tab.get_by_role("button", name="Log in").click()
    tab.wait_for_url(f"{url}/admin/")

    tab.goto(f"{url}/admin/clinic/pet/3/change/")
    settle("pet")
    tab.fill("#id_weight", "31.5")
    tab.click("[name=_save]")
    tab.wait_for_selector(".messagelist")
    settle("pets")

    tab.goto(f"{url}/admin/clinic/appointment/add/")
    tab.fill("#id_fee", "-5")
    tab.click("[name=_save]")
    tab.wait_for_selector(".errornote")
    tab.wait_for_load_state("networkidle")
    tab.click(".field-pet .select2-selection")
    tab.get_by_role("option", name="Biscuit").wait_for()
    settle("appointment")

    for screen, path in {
        "invoices": "clinic/invoice/?status__exact=open",
        "delete": "clinic/owner/2/delete/",
        "group": "auth/group/1/change/",
        "home": "",
    }.items():
        tab.goto(f"{url}/admin/{path}")
        settle(screen)
