"""Typed values stay in the browser."""

import io

import pytest
from PIL import Image

from selectord import Handoff

TYPED = {
    "Password field": "hunter2-Xq7",
    "Notes field": "call Zbigniew",
    "Message editor": "the vault is behind the Vermeer",
    "Nickname field": "Quetzalcoatl",
}


@pytest.mark.parametrize("read_first", [True, False], ids=["known page", "first capture"])
def test_typed_text_is_in_no_request(tab, site, client, read_first):
    tab.open(site.url("/typed.html"))
    web = tab.web
    if read_first:
        for number, (field, text) in enumerate(TYPED.items()):
            web.type_text(field, text, key=f"typing {number}")
    else:
        fields = "[password, document.querySelector('textarea'), editor, document.querySelector('mirror-field').shadowRoot.querySelector('input')]"  # noqa: E501
        texts = list(TYPED.values())
        tab.run(
            f"{fields}.forEach((field, n) => (field.focus(), document.execCommand('insertText', false, {texts}[n])))"
        )
    web.click("Reveal button")
    assert tab.run("[echo.textContent, editor.dataset.draft, document.querySelector('mirror-field').title]") == [
        TYPED[field] for field in ("Password field", "Message editor", "Nickname field")
    ]
    page = web.read()
    sent = b"".join(request.SerializeToString() for request in client.requests)
    assert b"Reveal" in sent
    for word in ("hunter2", "Zbigniew", "Vermeer", "Quetzalcoatl"):
        assert word.encode() not in sent
        assert word not in str(page)


def test_typing_a_buttons_name_does_not_hide_the_button(tab, site):
    tab.open(site.url("/typed.html"))
    tab.web.type_text("Nickname field", "Save")
    assert tab.web.get_text("Save button") == "Save"


def test_a_value_that_is_there_from_the_start_erases_no_label(tab, site):
    fields = "<input aria-label='Last name' value=name><label>Pet name <input></label>"
    tab.open(site.page(f"{fields}<input aria-label='Search for Zbigniew' value=Zbigniew>"))
    page = str(tab.web.read())
    assert ("Last name" in page, "Pet name" in page, "Zbigniew" in page) == (True, True, False)


def test_a_search_term_leaves_in_no_links_address(tab, site, client):
    tab.open(site.page("<input aria-label=Search value='rare illness'><a href='/s?q=rare+illness&page=2'>Next</a>"))
    assert tab.web.get_text("Next link") == "Next"
    assert b"illness" not in b"".join(request.SerializeToString() for request in client.requests)


def test_a_handoffs_screenshot_does_not_depend_on_what_was_typed(tab, site):
    style = "<style>* { caret-color: transparent } input, div { width: 300px }</style>"
    frame = site.page(f"{style}<input aria-label=Card>", "/frame", "other.test")
    tab.open(
        site.page(f"{style}<input aria-label=Name><div contenteditable id=note>.</div><iframe src={frame}></iframe>")
    )

    def pictures(text):
        for field in ("Name field", "#note", "Card field"):
            tab.web.type_text(field, text)
        with pytest.raises(Handoff) as handoff:
            tab.web.click("#absent", timeout=0)
        images = handoff.value.screenshot, tab.web.screenshot(mask=False)
        return [Image.open(io.BytesIO(image)).tobytes() for image in images]

    (masked, plain), (other_masked, other_plain) = pictures("first secret"), pictures("another one")
    assert (masked == other_masked, plain == other_plain) == (True, False)
