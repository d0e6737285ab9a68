"""What the capture script sees, what it keeps to itself, and how little of it travels."""

from unittest.mock import Mock

import pytest

from selectord import NotActionable, NotFound
from selectord.v1 import resolution_pb2 as pb
from servers import Daemon

STILL = """<style>#menu { display: none } nav:hover #menu { display: block }</style>
<button id=save>Save</button><input id=words aria-label=Search><input id=agree type=checkbox aria-label=Agree>
<nav>Products <a id=menu href=/pricing>Pricing</a></nav><div id=host></div>
<div id=pane style="height: 50px; overflow: auto"><p style="height: 500px">Long</p></div>
<iframe srcdoc="<p>Inner</p>"></iframe>
<script>host.attachShadow({mode: "open"}).innerHTML = "<p>Shadow</p>"</script>"""

CHANGES = {
    "text": lambda page: page.evaluate("pane.firstChild.append('er')"),
    "shadow root": lambda page: page.evaluate("host.shadowRoot.firstChild.append('s')"),
    "frame": lambda page: page.evaluate("frames[0].document.body.append('more')"),
    "new shadow root": lambda page: page.evaluate("void pane.attachShadow({mode: 'open'})"),
    "checked by script": lambda page: page.evaluate("agree.checked = true"),
    "focus": lambda page: page.focus("#words"),
    "hover": lambda page: page.hover("nav"),
    "scroll": lambda page: page.evaluate("new Promise((done) => { pane.onscroll = done; pane.scrollTop = 100 })"),
    "resize": lambda page: page.set_viewport_size({"width": 900, "height": 700}),
}


@pytest.fixture
def tab(playwright_tab):
    playwright_tab.reset()
    return playwright_tab


def forms_sent(client):
    return [request.page.WhichOneof("source") for request in client.requests]


@pytest.mark.parametrize("change", CHANGES)
def test_only_the_digest_id_is_sent_until_the_page_changes(tab, site, client, change):
    tab.open(site.page(STILL))
    tab.find("Save button")
    tab.find("Search field")
    CHANGES[change](tab.native)
    tab.find("Save button")
    assert forms_sent(client) == ["patch", "digest_id", "patch"]


def test_a_repeated_search_is_one_call_to_the_browser_which_still_confirms(tab, site, monkeypatch):
    monkeypatch.setattr("selectord.snapshot._EARLY_SECONDS", 60)
    tab.open(site.page("<style></style><button>Save</button><button>Print</button>"))
    for name in ("Save", "Print"):
        tab.find(f"{name} button")
    evaluate = Mock(wraps=tab.native.evaluate)
    monkeypatch.setattr(tab.native, "evaluate", evaluate)
    assert [tab.find(f"{name} button").inner_text() for name in ("Save", "Print")] == ["Save", "Print"]
    assert evaluate.call_count == 2

    # No observer reports this change.
    tab.run("document.styleSheets[0].insertRule('button { visibility: hidden }')")
    with pytest.raises(NotActionable):
        tab.find("Save button", timeout=0.3)


def test_a_small_change_to_a_large_page_is_a_small_request(tab, site, client):
    tab.open(site.page("<button>Save</button><p id=clock>1</p>" + "".join(f"<p>Line {n}</p>" for n in range(2000))))
    tab.find("Save button")
    tab.run("clock.textContent = '2'")
    tab.find("Save button")
    whole, patch = (request.ByteSize() for request in client.requests)
    assert patch < 300 < 30_000 < whole


def test_patches_add_up_to_the_page(tab, site):
    tab.open(site.url("/rows.html"))
    for change in ("recycle", "move", "remove", "rebuild", "recycle"):
        tab.run(f"void changes.{change}()")
        assert tab.web.read().text.split() == tab.run("document.body.innerText").split()


def test_the_page_is_sent_again_to_a_daemon_that_lost_it(tab, site, use_client, tmp_path):
    tab.open(site.page(STILL))
    with Daemon(tmp_path) as daemon:
        client = use_client(data_dir=tmp_path, idle_exit=1)
        tab.find("Save button")
        daemon.kill()
        tab.find("Save button")
    assert forms_sent(client) == ["patch", "digest_id", "patch"]


def test_the_dom_is_not_changed(tab, site):
    tab.open(site.page(STILL))
    tab.run("""window.seen = 0, new MutationObserver(() => seen++)
        .observe(document, {subtree: true, childList: true, attributes: true, characterData: true})""")
    tab.find("Save button")
    tab.web.screenshot()
    assert tab.run("seen") == 0


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<style>.x { display: none }</style><p class=x><button>Save</button>", "hidden"),
        ("<style>button { visibility: hidden }</style><button>Save</button>", "hidden"),
        ("<details><summary>More</summary><button>Save</button></details>", "hidden"),
        ("<fieldset disabled><button>Save</button></fieldset>", "disabled"),
        ("<button>Save</button><div style='position: fixed; inset: 0'><button>Accept</button></div>", "covered"),
        ("<button>Save</button><dialog id=d>Wait</dialog><script>d.showModal()</script>", "covered|inert"),
    ],
)
def test_what_only_the_browser_knows(tab, site, html, reason):
    tab.open(site.page(html))
    with pytest.raises(NotActionable, match=reason):
        tab.find("Save button", action="click", timeout=0)


def test_a_dialog_over_a_backdrop_wins_over_its_twin_beneath(tab, site):
    html = """<button>Save</button><div style="position: fixed; inset: 0; z-index: 1"></div>
        <div style="position: fixed; top: 40%; left: 40%; z-index: 2"><button id=above>Save</button></div>"""
    tab.open(site.page(html))
    assert tab.find("Save button", action="click").get_attribute("id") == "above"


def test_what_is_scrolled_far_out_of_a_pane_is_still_usable(tab, site):
    tab.open(site.page("<div id=pane style='overflow: auto'><p style='width: 30000px'><button>Save</button></div>"))
    tab.run("pane.scrollLeft = 25000")
    assert tab.find("Save button", action="click").inner_text() == "Save"


def test_controls_that_shadow_the_doms_own_properties(tab, site):
    names = ("firstChild", "nextSibling", "localName", "getAttribute", "parentNode", "shadowRoot")
    tab.open(site.page("<form>" + "".join(f"<input name={name}>" for name in names) + "<button>Save</button></form>"))
    assert tab.find("Save button").inner_text() == "Save"


def test_what_could_not_be_seen_is_named(tab, site):
    tab.open(site.page("<h1>Chart</h1><canvas></canvas>"))
    with pytest.raises(NotFound, match="not seen: a canvas"):
        tab.find("Download link", timeout=0)


def test_waiting_does_not_ask_the_model_on_each_poll(tab, site, use_client, tmp_path):
    model, prompts = site.model([])
    client = use_client(data_dir=tmp_path, models=[model], idle_exit=2)
    grow = "setInterval(() => document.body.append(Object.assign(document.createElement('h' + (1 + n++ % 6)), {innerText: n})), 20)"  # noqa: E501
    tab.open(site.page(f"<button>Alpha</button><button>Beta</button><script>let n = 0; {grow}</script>"))
    with pytest.raises(NotFound):
        tab.find("the thing that frobnicates", timeout=1.5)
    with_model = [request for request in client.requests if request.mode != pb.MODE_OFFLINE]
    assert len(with_model) <= 3 < len(client.requests)
    assert 1 <= len(prompts) <= 2 * len(with_model)


def test_an_irrelevant_change_costs_no_model_call(tab, site, use_client, tmp_path):
    model, prompts = site.model(["#beta"])
    client = use_client(data_dir=tmp_path, models=[model], idle_exit=2)
    tab.open(site.page("<button>Alpha</button><button id=beta>Beta</button><div id=news></div>"))
    for news in ("", "<p>Rain today</p>", "<h2>Sport</h2><ul><li>Draw</li></ul>"):
        tab.run(f"news.innerHTML = {news!r}")
        assert tab.find("the thing that frobnicates").inner_text() == "Beta"
    assert [response.source for response in client.responses] == [pb.SOURCE_MODEL, pb.SOURCE_CACHE, pb.SOURCE_CACHE]
    assert len(prompts) == 2  # the pick, and its confirmation
