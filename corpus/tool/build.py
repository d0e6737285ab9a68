"""Follows a recipe: installs the application, starts it with its made-up data, and freezes each screen.

A `recipe.py` has three functions: `install(site)`, the context manager `start(site)`, which yields a URL, and
`visit(tab, url, freeze)`, which walks to each screen and names it.
"""

import hashlib
import inspect
import json
import runpy
import shutil
from urllib.parse import urlsplit

from . import frozen
from .layout import BUILT, App
from .site import Site


def build(app: App) -> None:
    recipe = runpy.run_path(str(app.folder / "recipe.py"))
    site = Site(app.folder, BUILT / "sites" / app.name)

    stamp = site.folder / ".installed"
    wanted = hashlib.blake2s(inspect.getsource(recipe["install"]).encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        recipe["install"](site)
        stamp.write_text(wanted)

    shutil.rmtree(site.data, ignore_errors=True)
    site.data.mkdir()
    urls: dict[str, str] = {}
    with recipe["start"](site) as url, frozen.new_tab() as tab:

        def freeze(screen: str) -> None:
            frozen.freeze(tab, app.built, app.page(screen))
            urls[screen] = urlsplit(tab.url)._replace(scheme="https", netloc=f"{app.name}.example").geturl()

        recipe["visit"](tab, url, freeze)
    frozen.write(app.built / "screens" / f"{app.name}.json", json.dumps(urls))


def screens(app: App) -> dict[str, str]:
    """The URL of each frozen screen, by its name."""
    path = app.built / "screens" / f"{app.name}.json"
    if not path.exists():
        raise SystemExit(f"{app.name} is not built; run: corpus/run build {app.name}")
    return dict(json.loads(path.read_text(encoding="utf-8")))
