"""Descriptions for Playwright's asyncio API."""

from typing import Unpack

from playwright.async_api import Frame, Locator, Page

from selectord.client import Client
from selectord.finder import FindOptions
from selectord.playwright.driver import finder_for
from selectord.web import AsyncVerbs

__all__ = ["Web", "find", "find_all"]


async def find(where: Page | Frame | Locator, description: str, **options: Unpack[FindOptions]) -> Locator:
    """Waits for the one element that the description names, or raises a Refusal that says why there is none."""
    locator: Locator = (await finder_for(where, options.get("client")).find([description], options)).element
    return locator


async def find_all(where: Page | Frame | Locator, description: str, **options: Unpack[FindOptions]) -> list[Locator]:
    """Waits for at least one element, and is empty if the page is proven to have none."""
    return [found.element for found in await finder_for(where, options.get("client")).find_all([description], options)]


class Web(AsyncVerbs):
    """Guarded actions on a page, or inside a locator."""

    def __init__(self, where: Page | Frame | Locator, client: Client | None = None) -> None:
        super().__init__(finder_for(where, client))
