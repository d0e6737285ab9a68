"""Installs the wheel and the npm package outside the checkout, and runs the manual's quick starts there."""

import json
import os
import re
import subprocess
import sys

import pytest

from servers import BINARY, CLIENTS

pytestmark = pytest.mark.timeout(400)


def run(*command, cwd):
    """Without $SELECTORD_BIN, so that each package must find its own binary."""
    environment = {name: value for name, value in os.environ.items() if name != "SELECTORD_BIN"}
    environment |= {"SELECTORD_DATA_DIR": str(cwd / "data"), "CHROMIUM": str(CLIENTS / "testing/chromium")}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run(CLIENTS / "pack", BINARY, folder, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def python_project(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)
    pip = [sys.executable, "-m", "pip", "--python=venv/bin/python", "install", "--no-compile"]
    versions = f"--constraint={CLIENTS / 'python/requirements-dev.txt'}"
    run(*pip, versions, f"{next(packages.glob('*.whl'))}[playwright,selenium]", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def node_project(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    version = json.loads((CLIENTS / "node_modules/@playwright/test/package.json").read_text())["version"]
    (folder / "package.json").write_text("{}")
    wanted = [next(packages.glob("*.tgz")), f"@playwright/test@{version}"]
    run("npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", *wanted, cwd=folder)
    return folder


@pytest.fixture
def write_example(site):
    def write(manual, heading, file):
        text = (CLIENTS.parent / "docs" / manual).read_text()
        code = re.search(rf"^#+ {heading}\n.*?^```(?:python|js|ts)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]
        file.write_text(code.replace("https://app.example/login", site.url("/sign-in.html")))
        return file

    return write


@pytest.mark.parametrize(
    ("manual", "heading"),
    [
        ("python.md", "Playwright"),
        ("python.md", "Playwright with asyncio"),
        ("python.md", "Selenium"),
        ("actions.md", "Quick start"),
    ],
)
def test_python(python_project, write_example, manual, heading):
    script = write_example(manual, heading, python_project / "example.py")
    assert run("venv/bin/python", script, cwd=python_project) == "Welcome\n"


def test_node(node_project, write_example):
    script = write_example("typescript.md", "Quick start", node_project / "example.mjs")
    assert run("node", script, cwd=node_project) == "Welcome\n"


def test_playwright_test(node_project, write_example):
    write_example("typescript.md", "Tests", node_project / "example.spec.ts")
    write_example("typescript.md", "Configuration", node_project / "playwright.config.ts")
    assert "1 passed" in run("node_modules/.bin/playwright", "test", cwd=node_project)


def test_both_packages_give_the_command(python_project, node_project):
    version = subprocess.check_output([BINARY, "--version"], text=True)
    assert run("venv/bin/selectord", "--version", cwd=python_project) == version
    assert run("node_modules/.bin/selectord", "--version", cwd=node_project) == version
