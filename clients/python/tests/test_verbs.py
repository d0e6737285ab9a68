"""The verbs of `Web`: one suite for both drivers."""

import contextlib

import pytest

from selectord import Ambiguous, ExpectationFailed, Handoff, KeyConflict, Refusal, Uncertain, WrongState
from selectord.v1 import admin_pb2
from selectord.v1 import resolution_pb2 as pb


@pytest.fixture
def web(tab, site):
    assert tab.web.navigate(site.url("/verbs.html")).status == "done"
    return tab.web


def test_clicks(web):
    web.click("Preview button")
    web.right_click("Preview button")
    web.double_click("Preview button")
    assert web.get_text("#log") == "click;right;click;click;double;"


def test_hover(web):
    assert not web.is_visible("#tip")
    web.hover("Help button")
    assert web.is_visible("#tip")


def test_type_text_replaces_and_takes_any_character(web, tab):
    web.type_text("Biography", "old")
    web.type_text("Biography", "two\nlines\t🍊")
    assert tab.run("biography.value") == "two\nlines\t🍊"


def test_press(web, tab):
    web.type_text("Email field", "old@example.test")
    web.press("Email field", "Control+A")
    for key in ("a", "@", "b", "Enter"):
        web.press(key)
    assert tab.run("[email.value, log.textContent]") == ["a@b", "submitted;"]


def test_select_option(web, tab):
    web.select_option("Country dropdown", "France")
    assert tab.run("country.value") == "fr"
    web.select_option("Country dropdown", "de")
    assert tab.run("country.value") == "de"
    with pytest.raises(Handoff, match="option"):
        web.select_option("Country dropdown", "Atlantis", timeout=0)


def test_submit_form_validates(web):
    with pytest.raises(Handoff, match="invalid"):
        web.submit_form("#profile", timeout=0)
    web.type_text("Email field", "ada@example.test")
    web.submit_form("Email field")
    assert web.get_text("#log") == "submitted;"


def test_upload_file_to_a_hidden_input(web, tmp_path):
    (tmp_path / "me.png").write_bytes(b"picture")
    web.upload_file(tmp_path / "me.png", "Avatar")
    assert web.get_text("#log") == "me.png;"


def test_scroll_to(web, tab):
    web.scroll_to("Imprint link")
    assert tab.run("imprint.getBoundingClientRect().top < innerHeight && scrollY > 0")


def test_states(web):
    assert (web.is_enabled("Preview button"), web.is_enabled("Publish button")) == (True, False)
    assert not web.is_checked("Newsletter checkbox")
    web.click("Newsletter checkbox")
    assert web.is_checked("Newsletter checkbox")
    assert not web.is_visible("#absent")


def test_wait_for(web, tab):
    for state in ("visible", "hidden"):
        web.click("Synchronise button")
        web.wait_for("#done", state)
        assert tab.run("done.hidden") == (state == "hidden")
    with pytest.raises(WrongState):
        web.wait_for("Preview button", "hidden", timeout=0.1)


@pytest.mark.parametrize("outcome", [pb.OUTCOME_UNSURE, pb.OUTCOME_AMBIGUOUS])
def test_a_guess_is_never_hidden(web, client, outcome):
    client.call = lambda *_: pb.ResolveResponse(outcome=outcome)
    with pytest.raises(Refusal):
        web.is_visible("the spinner")
    with pytest.raises(Refusal):
        web.wait_for("the spinner", "hidden", timeout=0)


def test_screenshot(web, tmp_path):
    image = web.screenshot(tmp_path / "page.png")
    assert image.startswith(b"\x89PNG")
    assert (tmp_path / "page.png").read_bytes() == image


def test_elements_have_the_same_verbs(web):
    rows = web.get_elements("//tr[td]")
    assert [row.get_text(".price") for row in rows] == ["3", "4"]
    rows[1].click("Delete button")
    web.get_element("Preview button").click()
    assert web.get_text("#log") == "Oranges;click;"


def test_input_types_and_options(web, tab):
    types = {"#email": "email", "#country": "select", "#biography": "textarea", "#newsletter": "checkbox", "h1": ""}
    assert {target: web.get_element(target).get_input_type() for target in types} == types
    assert [option.get_text() for option in web.get_options("Country dropdown")] == ["Germany", "France"]
    plans = web.get_element("fieldset").get_options()
    plans[1].click()
    assert [(plan.match.name, plan.is_checked()) for plan in plans] == [("Free", False), ("Team", True)]
    assert tab.run("profile.plan.value") == "team"


def test_a_fallback_is_for_an_absent_target_only(web):
    web.click("#absent", "Preview button")
    with pytest.raises(Handoff):
        web.click("Delete button", "Preview button", timeout=0)
    assert web.get_text("#log") == "click;"


def test_read(tab, site):
    tab.open(site.page("<title>Index</title>" + "".join(f"<a href=/{n}>Page {n}</a> " for n in range(130))))
    first = tab.web.read()
    rest = tab.web.read(first.cursor)
    assert (first.title, len(first.links), first.links_truncated, rest.truncated) == ("Index", 100, True, False)
    assert tab.web.get_text(rest.links[-1].selector) == "Page 129"


def test_recovery_is_one_more_resolution_and_then_a_handoff(web, site, client):
    with pytest.raises(Handoff) as handoff:
        web.click("Delete button", timeout=0)
    assert len(client.requests) == 2
    assert isinstance(handoff.value.__cause__, Ambiguous)
    assert (handoff.value.status, handoff.value.url) == ("failed", site.url("/verbs.html"))
    assert len(handoff.value.options) == 2
    assert handoff.value.screenshot.startswith(b"\x89PNG")


def test_a_click_that_another_element_would_take_fails(tab, site):
    cover = "<div style='position: absolute; top: 0; width: 200px; height: 60px' onclick='hit = 1'></div>"
    tab.open(site.page(f"<script>hit = 0</script><button onclick='hit = 1'>Pay</button>{cover}"))
    with pytest.raises(Handoff):
        tab.web.click("Pay button", timeout=0)
    assert tab.run("hit") == 0


def test_a_key_acts_once(web, client):
    assert not web.click("Preview button", key="once").recorded
    client.call("Clear", admin_pb2.ClearRequest(filter={"namespace": client.namespace}), admin_pb2.ClearResponse)
    assert web.click("Preview button", key="once").recorded
    with pytest.raises(KeyConflict):
        web.click("Help button", key="once")
    assert web.get_text("#log") == "click;"


def test_a_key_whose_action_failed_may_act_again(web, tab):
    with pytest.raises(Handoff):
        web.click("Publish button", key="publish", timeout=0)
    tab.run("document.querySelector('[disabled]').disabled = false")
    assert not web.click("Publish button", key="publish").recorded


def test_expectations(web, tab):
    web.click("Synchronise button", expect="All done heading")
    web.click("Orders link", expect_url="/orders")
    assert tab.run("[done.hidden, location.hash]") == [False, "#/orders"]


def test_a_failed_expectation_is_uncertain_is_not_repeated_and_bans_nothing(web, client):
    with pytest.raises(ExpectationFailed):
        web.click("Preview button", expect_url=True, key="slow", timeout=0.2)
    with pytest.raises(Uncertain) as again:
        web.click("Preview button", expect_url=True, key="slow")
    assert again.value.recorded
    assert web.get_text("#log") == "click;"
    web.click("Preview button")
    assert client.responses[-1].source == pb.SOURCE_CACHE


@pytest.mark.parametrize("event", ["pointerover", "pointerdown"])
def test_a_row_that_is_recycled_under_the_pointer_is_found_again(tab, site, event):
    tab.open(site.url("/rows.html"))
    tab.run(f"recycleAt('{event}')")
    tab.web.click("Delete button for Oranges", timeout=1)
    assert tab.run("deleted") == ["Oranges"]


def test_a_list_that_never_stops_recycling_loses_no_other_row(tab, site):
    tab.open(site.url("/rows.html"))
    tab.run("void setInterval(changes.recycle, 130)")
    done = 0
    for _ in range(8):
        with contextlib.suppress(Handoff, Uncertain):
            done += tab.web.click("Delete button for Oranges", timeout=1).status == "done"
    assert tab.run("deleted") == ["Oranges"] * done


def test_a_row_that_is_recycled_during_the_press_is_not_clicked(tab, site):
    tab.open(site.url("/rows.html"))
    tab.run("void (list.onmousedown = changes.recycle)")
    with pytest.raises(Uncertain):
        tab.web.click("Delete button for Oranges")
    assert tab.run("deleted") == []


def test_a_row_that_acts_on_the_press_and_goes_is_done(tab, site):
    tab.open(site.url("/rows.html"))
    tab.run("void (list.onmousedown = changes.remove)")
    assert tab.web.click("Delete button for Oranges").status == "done"
    assert tab.run("[list.rows.length, deleted]") == [3, []]


def test_a_dialog_that_a_click_opens_is_left_to_the_caller(tab, site):
    tab.open(site.page("<button onclick='window.sure = confirm(1)'>Delete</button>"))
    tab.accept_dialog_of(lambda: tab.web.click("Delete button"))
    assert tab.run("sure") is True
