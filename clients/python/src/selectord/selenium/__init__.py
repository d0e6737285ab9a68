"""Descriptions for Selenium. A search starts in the frame that the driver is switched to, and leaves it there."""

from typing import Unpack

from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from selectord.blocking import finish
from selectord.blocking_web import Verbs
from selectord.client import Client
from selectord.finder import FindOptions
from selectord.selenium.driver import finder_for
from selectord.selenium.element import GuardedElement

__all__ = ["GuardedElement", "Web", "find", "find_all"]


def find(where: WebDriver | WebElement, description: str, **options: Unpack[FindOptions]) -> GuardedElement:
    """Waits for the one element that the description names, or raises a Refusal that says why there is none."""
    element: GuardedElement = finish(finder_for(where, options.get("client")).find([description], options)).element
    return element


def find_all(where: WebDriver | WebElement, description: str, **options: Unpack[FindOptions]) -> list[GuardedElement]:
    """Waits for at least one element, and is empty if the page is proven to have none."""
    return [
        found.element for found in finish(finder_for(where, options.get("client")).find_all([description], options))
    ]


class Web(Verbs):
    """Guarded actions on a page, or inside an element."""

    def __init__(self, where: WebDriver | WebElement, client: Client | None = None) -> None:
        super().__init__(finder_for(where, client))
