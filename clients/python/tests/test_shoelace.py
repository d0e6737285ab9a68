"""A form of Shoelace's web components inside a cross-origin frame, by description and with no model."""

import flows
from flows import Step
from servers import CLIENTS, eventually

TYPED = {"name": "Ada Lovelace", "email": "ada@example.test", "password": "analytical-1843", "comment": "No fish"}
REGISTER = [
    Step("type_text", "Full name field", "sl-input[name=name]", TYPED["name"]),
    Step("type_text", "Email field", "sl-input[name=email]", TYPED["email"]),
    Step("type_text", "Password field", "sl-input[name=password]", TYPED["password"]),
    Step("click", "Favourite animal dropdown", "sl-select"),
    Step("click", "Cats option", "sl-option[value=cats]"),
    Step("click", "Large shirt size", "sl-radio[value=large]"),
    Step("type_text", "Comment box", "sl-textarea", TYPED["comment"]),
    Step("click", "Send me news switch", "sl-switch"),
    Step("click", "accept the terms checkbox", "sl-checkbox"),
    Step("click", "Register button", "sl-button[type=submit]"),
]


def test_the_form(tab, site, client):
    site.folders.append(CLIENTS / "node_modules/@shoelace-style")
    frame = f"<iframe src={site.url('/shoelace.html', 'forms.test')} width=700 height=640></iframe>"
    tab.open(site.page(f"{frame}<script>onmessage = (event) => window.sent = event.data</script>"))
    results = flows.run(tab, REGISTER)
    chosen = {"animal": "cats", "size": "large", "news": "on", "terms": "on"}
    assert eventually(lambda: tab.run("window.sent"), 3) == TYPED | chosen
    sent = b"".join(request.SerializeToString() for request in client.requests)
    assert [text for text in TYPED.values() if text.encode() in sent] == []
    assert results == {"local": len(REGISTER)}
