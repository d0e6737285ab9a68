"""The verbs in WebDriver's terms, made to behave as Playwright's do."""

import re
from typing import Any

from selenium.common.exceptions import ElementClickInterceptedException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from selectord.driver import NothingHappened, Verb
from selectord.selenium.element import click

# WebDriver reads these as keys such as Enter and Tab, or cannot send them.
_NOT_TYPABLE = re.compile("[\x00-\x1f\ue000-\uf8ff\U00010000-\U0010ffff]")
_INSERT_TEXT = "arguments[0].focus(); document.execCommand('insertText', false, arguments[1])"
_OPTION = """const [select, wanted] = arguments;
return [...select.options].find((option) => option.value === wanted || option.label.trim() === wanted)"""


def perform(browser: WebDriver, verb: Verb, element: WebElement, value: Any) -> None:
    pointer = ActionChains(browser, duration=0)
    match verb:
        case "click":
            try:
                click(element)
            except ElementClickInterceptedException as error:
                raise NothingHappened("another element would take the click") from error
        case "right_click":
            pointer.context_click(element).perform()
        case "double_click":
            pointer.double_click(element).perform()
        case "hover":
            pointer.move_to_element(element).perform()
        case "press":
            element.send_keys(*_keys(value))
        case "type":
            element.clear()
            if _NOT_TYPABLE.search(value):
                browser.execute_script(_INSERT_TEXT, element, value)
            else:
                element.send_keys(value)
        case "select":
            option = browser.execute_script(_OPTION, element, value)
            if option is None:
                raise NothingHappened(f"there is no option {value!r}")
            if not option.is_selected():
                option.click()
        case "upload":
            element.send_keys(value)
        case "scroll":
            browser.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)


def _keys(chord: str) -> list[str]:
    """WebDriver's codes for a chord with Playwright's names, such as "Control+ArrowLeft"."""
    keys: list[str] = []
    for name in re.split(r"(?<=[^+])\+", chord):
        key = name if len(name) == 1 else getattr(Keys, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper(), None)
        if key is None:
            raise NothingHappened(f"there is no key {name!r}")
        # A capital would add Shift to the chord.
        keys.append(key.lower() if keys and len(name) == 1 and Keys.SHIFT not in keys else key)
    return keys
