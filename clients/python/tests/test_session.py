"""Saved logins, on sites that sign in otherwise than Django does."""

import time

import pytest

from selectord import LoginFailed

APP = "<script>if (!localStorage.token) location.replace('/login')</script><h1>Inbox</h1>"
LOGIN = """<button onclick="localStorage.token = 'abc'; location = '/app'">Sign in</button>"""


@pytest.fixture
def new_run(tab, site, tmp_path):
    site.page(APP, "/app")
    site.page(LOGIN, "/login")

    def run(login=lambda web: web.click("Sign in button"), url=None, **options):
        tab.reset()
        return tab.web.session("me", url or site.url("/app"), login, directory=tmp_path, **options)

    return run


def test_local_storage_is_kept_and_a_fresh_login_can_be_forced(new_run):
    assert [new_run(), new_run(), new_run(fresh=True)] == ["logged in", "restored", "logged in"]


def test_a_redirect_to_a_country_subdomain_passes(new_run, site):
    def account(request):
        if "user=ada" not in request.headers.get("Cookie", ""):
            return request.reply("", 302, {"Location": "/login"})
        if request.headers["Host"].startswith("www."):
            return request.reply("", 302, {"Location": site.url("/account", "de.shop.test")})
        return request.reply("<h1>Konto</h1>")

    site.routes["/account"] = account
    sign_in = "document.cookie = 'user=ada; domain=shop.test'; location = '/account'"
    site.page(f'<button onclick="{sign_in}">Sign in</button>', "/login")
    url = site.url("/account", "www.shop.test")
    assert [new_run(url=url), new_run(url=url)] == ["logged in", "restored"]


def test_a_person_signs_in(new_run, site):
    site.page(f"{LOGIN}<script>setTimeout(() => document.querySelector('button').click(), 700)</script>", "/login")
    assert new_run(login=None, expected="Inbox heading") == "logged in"


def test_a_login_that_does_not_work_is_not_saved(new_run, tmp_path):
    with pytest.raises(LoginFailed):
        new_run(login=lambda _: None, check_timeout=0.6)
    assert list(tmp_path.iterdir()) == []


def test_a_check_that_times_out_runs_the_login_again(new_run, site):
    new_run()
    usual = site.routes["/app"]

    def hang_once(_):
        site.routes["/app"] = usual
        time.sleep(4)

    site.routes["/app"] = hang_once
    assert new_run(check_timeout=1.5) == "logged in"
