"""Builds, labels and scores the corpus of applications."""

import argparse
from pathlib import Path

from . import digests, frozen, labels, score
from .build import build
from .layout import BUILT, apps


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


def run_digests(options: argparse.Namespace) -> None:
    with frozen.new_tab() as tab:
        for suite in [*sorted(BUILT.glob("open/cases/*.jsonl")), *options.suites]:
            digests.write(tab, suite, BUILT / "digests")


def run_score(options: argparse.Namespace) -> None:
    if options.misses and options.part == "sealed":
        raise SystemExit("the misses of sealed applications are never shown, so that their figures stay blind")
    with frozen.new_tab() as tab:
        score.report(tab, BUILT / options.part, options.binary, options.by, options.misses)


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

    command = commands.add_parser("digests", help="capture the open applications' screens for the trainer")
    command.add_argument("suites", nargs="*", type=Path, help="more files of cases on frozen pages")
    command.set_defaults(run=run_digests)

    command = commands.add_parser("score", help="resolve the labels in a browser with no model, and count")
    command.add_argument("part", choices=["sealed", "open"])
    command.add_argument("--binary", default="target/release/selectord")
    command.add_argument("--by", choices=["app", "kind"], default="app")
    command.add_argument("--misses", action="store_true", help="list them; open applications only")
    command.set_defaults(run=run_score)

    options = parser.parse_args()
    options.run(options)


main()
