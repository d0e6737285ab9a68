"""Restores a saved login, or runs the login and saves it. The daemon judges whether a page is signed in."""

import contextlib
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal, TypedDict
from urllib.parse import urlsplit

from selectord.driver import Interrupted, Storage
from selectord.errors import LoginFailed, ReplayMiss
from selectord.finder import Finder
from selectord.patience import Patience
from selectord.saved_login import SavedLogin
from selectord.v1 import selector_pb2 as pb

_DIRECTORY = ".selectord/sessions"
_CHECK_SECONDS = 15.0
_PERSON_SECONDS = 300.0
# A script can still redirect after the page has loaded, so a verdict must hold for this long.
_STEADY_SECONDS = 0.5


class SessionOptions(TypedDict, total=False):
    login_url: str
    expected: str
    fresh: bool
    directory: str | os.PathLike[str]
    check_timeout: float
    person_timeout: float


async def sign_in(
    finder: Finder, name: str, target_url: str, login: Callable[[], Awaitable[object]] | None, options: SessionOptions
) -> Literal["restored", "logged in"]:
    driver = finder.driver
    file = SavedLogin(Path(options.get("directory", _DIRECTORY)), name)
    login_url, expected = options.get("login_url", ""), options.get("expected", "")
    seconds = options.get("check_timeout", _CHECK_SECONDS)
    judge = _Judge(finder, target_url, login_url)

    saved = None if options.get("fresh") else file.load()
    if saved:
        await driver.add_storage(saved)
        patience = Patience(driver, seconds)
        if await judge.visit(target_url, expected, patience):
            return "restored"
        if login_url and patience.left and await judge.visit(login_url, expected, patience):
            await driver.navigate(target_url, seconds)
            return "restored"
        await driver.remove_storage(saved)

    # Whoever is signed in to this site now is not the one to be saved under this name.
    hosts = {urlsplit(url).hostname or "" for url in (target_url, login_url) if url}
    await driver.navigate(target_url, seconds)
    others = await driver.storage()
    await driver.remove_storage(_of_sites(others, hosts))
    await driver.navigate(login_url or target_url, seconds)
    if login:
        await login()
        # Leaving the page now could cut off the request that signs in.
        await judge.watch(target_url, "", Patience(driver, seconds), give_up_early=False)
    else:
        person = Patience(driver, options.get("person_timeout", _PERSON_SECONDS))
        if not await judge.watch(target_url, expected, person, give_up_early=False):
            raise LoginFailed(f"nobody signed in for session {name!r}: {judge.reason}")
    if not await judge.visit(target_url, expected, Patience(driver, seconds)):
        raise LoginFailed(f"the login for session {name!r} did not work: {judge.reason}")
    file.save(_of_sites(await driver.storage(), hosts, or_not_in=others))
    return "logged in"


def _of_sites(storage: Storage, hosts: set[str], or_not_in: Storage | None = None) -> Storage:
    """What these hosts can read, and what is new: a login may pass through other sites."""
    old = or_not_in or storage
    return {
        "cookies": [
            cookie
            for cookie in storage["cookies"]
            if cookie not in old["cookies"]
            or any(f".{host}".endswith(f".{cookie['domain'].lstrip('.')}") for host in hosts)
        ],
        "origins": [
            origin
            for origin in storage["origins"]
            if origin not in old["origins"] or urlsplit(origin["origin"]).hostname in hosts
        ],
    }


class _Judge:
    def __init__(self, finder: Finder, target_url: str, login_url: str) -> None:
        self._finder = finder
        self._target_url = target_url
        self._login_url = login_url
        self.reason = "the page did not load in time"

    async def visit(self, url: str, expected: str, patience: Patience) -> bool:
        try:
            await self._finder.driver.navigate(url, patience.left)
        except self._finder.driver.error:
            self.reason = "the page did not load in time"
            return False
        return await self.watch(url, expected, patience, give_up_early=True)

    async def watch(self, requested_url: str, expected: str, patience: Patience, *, give_up_early: bool) -> bool:
        """Waits for a steady yes. With `give_up_early`, a steady login page is a no."""
        state, since = None, 0.0
        while True:
            now = None
            with contextlib.suppress(Interrupted, ReplayMiss):
                now = await self._look(requested_url, expected)
            if now != state:
                state, since = now, patience.spent
            if state and (patience.spent - since >= _STEADY_SECONDS or patience.left == 0):
                verdict = state[1]
                if verdict == "signed in" or (verdict == "signed out" and give_up_early):
                    return verdict == "signed in"
            if not await patience.pause():
                return False

    async def _look(self, requested_url: str, expected: str) -> tuple[str, str]:
        client = self._finder.client
        snapshot = await self._finder.capture(fresh=True)
        request = pb.JudgeLoginRequest(
            target_url=self._target_url,
            login_url=self._login_url,
            requested_url=requested_url,
            landed_url=snapshot.url,
            mode=client.mode,
            fixtures=client.fixtures,
        )
        for element in dict.fromkeys(("", expected)):
            request.expected = element
            response = await self._finder.send(snapshot, "JudgeLogin", request, pb.JudgeLoginResponse)
            self.reason = response.reason
            if not response.signed_in:
                return snapshot.url, "loading" if element else "signed out"
        return snapshot.url, "signed in"
