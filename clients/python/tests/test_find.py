"""`find` and `find_all`, on both drivers."""

import pytest

from selectord import Ambiguous, DaemonError, NotActionable, NotFound, PageChanged, Refusal
from selectord.v1 import resolution_pb2 as pb

ID = "element => element.id"
ROW = "element => element.closest('tr').cells[0].textContent"


@pytest.fixture
def form(tab, site):
    tab.open(site.url("/verbs.html"))
    return tab


def test_it_gives_the_drivers_own_element_and_then_hits_the_cache(form, client):
    form.find("Preview button").click()
    form.find("Preview button")
    assert form.run("log.textContent") == "click;"
    assert [response.source for response in client.responses] == [pb.SOURCE_LOCAL, pb.SOURCE_CACHE]


@pytest.mark.parametrize("target", ["Email field", "input[type=email]", "//input[@type='email']"])
def test_a_target_is_prose_css_or_xpath(form, target):
    assert form.run_on(form.find(target), ID) == "email"


def test_each_outcome_has_its_own_exception(form):
    with pytest.raises(NotFound):
        form.find("Shopping cart link", timeout=0)
    with pytest.raises(NotActionable, match="disabled"):
        form.find("Publish button", action="click", timeout=0)
    with pytest.raises(DaemonError) as invalid:
        form.find("a[", syntax="css")
    assert invalid.value.kind == "ERROR_KIND_INVALID_SELECTOR"


def test_an_ambiguous_description_prints_options_that_work(form):
    with pytest.raises(Ambiguous, match=r"\d\. .*Apples") as ambiguous:
        form.find("Delete button", timeout=0)
    rows = [form.run_on(form.find(option.suggestion), ROW) for option in ambiguous.value.options]
    assert sorted(rows) == ["Apples", "Oranges"]


def test_find_all(form):
    assert [form.run_on(button, ROW) for button in form.find_all("Delete buttons")] == ["Apples", "Oranges"]
    assert form.find_all(".absent", timeout=0) == []


def test_scopes_and_variables(form):
    inside = form.api.find(form.find("//tr[td='Oranges']"), "Delete button")
    within = form.find("Delete button", within="//tr[td='Apples']")
    named = form.find("Delete button for %fruit%", variables={"fruit": "Oranges"})
    assert [form.run_on(button, ROW) for button in (inside, within, named)] == ["Oranges", "Apples", "Oranges"]


def test_it_waits_for_an_element_to_appear_and_become_usable(tab, site):
    tab.open(site.page("<h1>Basket</h1>"))
    tab.run("void setTimeout(() => document.body.innerHTML += '<button id=pay disabled>Pay</button>', 150)")
    tab.run("void setTimeout(() => pay.disabled = false, 400)")
    assert tab.run_on(tab.find("Pay button", action="click"), "button => button.disabled") is False


def test_it_waits_through_a_navigation(tab, site):
    site.page("<button id=pay>Pay</button>", "/next")
    tab.open(site.page("<script>setTimeout(() => location = '/next', 200)</script>"))
    assert tab.run_on(tab.find("Pay button"), ID) == "pay"


def test_trees_that_a_script_built(tab, site):
    tab.open(site.url("/built.html"))
    expected = {
        "Archive button": "div in p",
        "Edit button for Oranges": "Oranges",
        "Export button": "div in table",
        "Subscribe button": "form in form",
        "Pricing link": "link in link",
        "Refresh button": "cell without table",
        "Share button": "heading in heading",
        "Feedback button": "outside body",
    }
    assert {words: tab.run_on(tab.find(words), "element => element.is") for words in expected} == expected


def test_shadow_roots_and_a_cross_origin_frame(tab, site):
    tab.open(site.url("/nested.html"))
    for words, clicked in {"Cancel": "light", "Continue": "slotted", "Upload": "outer", "Download": "inner"}.items():
        tab.find(f"{words} button", action="click").click()
        assert tab.run("window.clicked") == clicked
    button = tab.find("Delete button for Pears")
    button.click()
    assert tab.run_on(button, "() => [location.hostname, ...deleted]") == ["other.test", "Pears"]
    assert tab.run("document.title") == "Shadow roots and frames"


def test_an_element_in_a_frame_can_be_the_scope(tab, site):
    tab.open(site.url("/nested.html"))
    row = tab.find("tr:nth-child(4)")
    assert tab.run_on(tab.api.find(row, "Delete button"), ROW) == "Plums"


def test_a_strict_content_security_policy(tab, site):
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    tab.open(site.page("<button id=pay>Pay</button>", headers={"Content-Security-Policy": policy}))
    assert tab.run_on(tab.find("Pay button"), ID) == "pay"


@pytest.mark.parametrize("query", ["", "?ids"])
@pytest.mark.parametrize("change", ["move", "recycle", "rebuild", "remove"])
def test_rows_that_change_between_find_and_click(tab, site, change, query):
    tab.open(site.url(f"/rows.html{query}"))
    button = tab.find("Delete button for Oranges")
    tab.run(f"void changes.{change}()")
    try:
        tab.click(button)
    except tab.error:
        assert tab.run("deleted") == []
    else:
        assert tab.run("deleted") == ["Oranges"]


@pytest.mark.parametrize("change", ["move", "recycle", "rebuild"])
def test_rows_that_change_while_the_daemon_answers(tab, site, client, change):
    tab.open(site.url("/rows.html"))
    call = client.call

    def late_call(*arguments):
        client.call = call
        response = call(*arguments)
        tab.run(f"void changes.{change}()")
        return response

    client.call = late_call
    tab.find("Delete button for Oranges").click()
    assert tab.run("deleted") == ["Oranges"]


def test_an_answer_that_is_always_stale_is_an_error(tab, site, client):
    tab.open(site.url("/rows.html"))
    call = client.call
    client.call = lambda *arguments: (call(*arguments), tab.run("changes.rebuild()"))[0]
    with pytest.raises(PageChanged):
        tab.find("Delete button for Oranges", timeout=0)


def test_a_button_that_turns_into_its_opposite_is_not_a_hit(tab, site):
    tab.open(site.page("<button id=door>Sign in</button>"))
    tab.find("Sign in button")
    tab.run("door.textContent = 'Sign out'")
    with pytest.raises(Refusal):
        tab.find("Sign in button", timeout=0)
