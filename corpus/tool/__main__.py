"""Builds, labels and scores the corpus of applications."""

import argparse
from pathlib import Path

from . import frozen, labels
from .build import build
from .layout import apps


def run_build(options: argparse.Namespace) -> None:
    for app in apps(options.apps):
        build(app)
        with frozen.new_tab() as tab:
            labels.write_cases(tab, app)
        print(f"built {app.name}")


def run_outline(options: argparse.Namespace) -> None:
    with frozen.new_tab() as tab:
        labels.show_screen(tab, apps([options.app])[0], options.screen)
        print(tab.evaluate(frozen.script("outline.js")))
        if options.picture:
            tab.screenshot(path=options.picture)


def run_label(options: argparse.Namespace) -> None:
    app = apps([options.app])[0]
    with frozen.new_tab() as tab:
        labels.label(tab, app, options.draft, options.set)
        labels.write_cases(tab, app)


def main() -> None:
    parser = argparse.ArgumentParser(prog="corpus/run", description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("build", help="install applications, freeze their screens and check their labels")
    command.add_argument("apps", nargs="*", help="default: all")
    command.set_defaults(run=run_build)

    command = commands.add_parser("outline", help="list a frozen screen's elements by number, for labelling")
    command.add_argument("app")
    command.add_argument("screen")
    command.add_argument("--picture", help="also save a screenshot here")
    command.set_defaults(run=run_outline)

    command = commands.add_parser("label", help="write an application's labels from a draft")
    command.add_argument("app")
    command.add_argument("draft", type=Path, help="lines of: screen | kind | action | numbers | description")
    command.add_argument("--set", choices=labels.SETS, default="labels")
    command.set_defaults(run=run_label)

    options = parser.parse_args()
    options.run(options)


main()
