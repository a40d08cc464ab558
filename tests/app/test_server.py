"""A real team server, spoken to over loopback as a browser would."""

import asyncio
import json
import re
import socket

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import websocket_connect

from projectl.app.server import viewers
from projectl.app.server.options import Options
from projectl.workspace.folder import Workspace
from tests.app.talking import ask, channels, message, open_page, outcome_of
from tests.serving import serving, wait_until

PLAIN = ("--no-starter", "--preheat", "0")
FILES = [
    "plotly.js",
    "voila/static/voila.js",
    "voila/templates/projectl/static/page.css",
    "voila/labextensions/anywidget/package.json",
]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("team") / "workspace"
    with serving(workspace, *PLAIN, "--host", "0.0.0.0", "--max-viewers", "2") as server:
        yield server
    assert "Traceback" not in server.log.read_text(encoding="utf-8")
    assert server.token not in server.log.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def kernel_id(team):
    return open_page(team)


def test_every_kind_of_route_needs_the_token(team, kernel_id):
    kernel = f"api/kernels/{kernel_id}"
    for route in [*FILES, kernel]:
        assert ask(team, route, token=team.token).status == 200, route
    others = ["", "?page=runs", "voila/files/x", "voila/api/themes/x", f"voila/query/{kernel_id}"]
    for route in [*FILES, kernel, *others, f"voila/api/shutdown/{kernel_id}", "api/kernels"]:
        for method in ("GET", "HEAD", "POST", "DELETE"):
            assert ask(team, route, method).status == 403, (method, route)
        assert ask(team, route, token="not the token").status == 403, route
    assert ask(team, "?token=wrong").status == 403
    assert len(team.children("ipykernel_launcher")) == 1


def test_a_kernels_socket_needs_the_token(team, kernel_id):
    async def connect():
        await websocket_connect(channels(team, kernel_id))

    with pytest.raises(HTTPClientError, match="403"):
        outcome_of(connect())


def test_the_link_or_the_password_signs_a_browser_in(team):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert ask(team, "", "POST", "password=wrong", **form).getheader("Set-Cookie") is None
    by_form = ask(team, "?page=cards", "POST", f"password={team.token}", **form)
    assert by_form.getheader("Location") == "./?page=cards"
    for response in (by_form, ask(team, f"{FILES[1]}?token={team.token}")):
        cookie = response.getheader("Set-Cookie").partition(";")[0]
        assert team.token not in cookie
        assert ask(team, FILES[1], Cookie=cookie).status == 200
        assert ask(team, FILES[1], Cookie=f"{cookie}0").status == 403


def test_another_sites_page_is_refused_even_with_the_token(team):
    assert ask(team, FILES[1], token=team.token, Origin="http://localhost:1").status == 403


def test_viewers_cannot_run_code(team, kernel_id):
    proof = team.workspace.parent / "code ran"

    async def converse():
        socket = await websocket_connect(channels(team, kernel_id, team.token))
        code = f"open({str(proof)!r}, 'w').close()"
        for channel in ("shell", "control"):
            await socket.write_message(message(channel, "execute_request", code=code, silent=False))
        # The kernel answers in order, so by this reply it has seen all that got through.
        await socket.write_message(message("shell", "comm_info_request"))
        kinds = []
        while "comm_info_reply" not in kinds:
            kinds.append(json.loads(await socket.read_message())["msg_type"])
        socket.close()
        return kinds

    assert "execute_reply" not in outcome_of(asyncio.wait_for(converse(), 120))
    assert not proof.exists()
    for route in ("api/kernels", "api/terminals", "api/sessions", "voila/render/other.ipynb"):
        assert ask(team, route, "POST", "{}", token=team.token).status == 404


def test_viewers_cannot_fetch_files(team):
    secret = team.workspace.parent / "outside.svg"
    secret.write_text("private words")
    routes = ["projectl.sqlite", ".projectl/token", "voila/files/balance_lab.ipynb", "api/contents"]
    for folder in ("files", "static", "templates/projectl/static", "labextensions", "api/themes"):
        for climb in ("/", "../" * 20, "..%2F" * 20):
            routes.append(f"voila/{folder}/{climb}{secret.as_posix().lstrip('/')}")
    for route in routes:
        response = ask(team, route, token=team.token)
        assert response.status in (400, 403, 404), route
        assert "private words" not in response.text


def test_past_the_limit_a_page_says_so_until_a_tab_closes(team, kernel_id):
    second = open_page(team)
    turned_away = ask(team, token=team.token)
    assert turned_away.status == 503
    assert "up to 2 open tabs" in turned_away.text

    assert ask(team, f"voila/api/shutdown/{second}", "POST", "", token=team.token).status == 204
    wait_until(lambda: len(team.children("ipykernel_launcher")) == 1)
    third = open_page(team)
    ask(team, f"voila/api/shutdown/{third}", "POST", "", token=team.token)
    wait_until(lambda: len(team.children("ipykernel_launcher")) == 1)


def test_the_kernel_of_a_tab_that_vanished_is_reclaimed(monkeypatch):
    class Kernels(dict):
        kernel_model = dict.__getitem__

        def list_kernel_ids(self):
            return list(self)

        def get_kernel(self, kernel_id):
            return self

        async def is_alive(self):
            return True

        async def shutdown_kernel(self, kernel_id, now):
            del self[kernel_id]

    kernels = Kernels(open={"connections": 1}, gone={"connections": 0}, spare={"connections": 0})
    audience = viewers.Audience(kernels, limit=2)
    audience.admit("open")
    audience.admit("gone")
    outcome_of(audience.reclaim())
    assert audience.full
    monkeypatch.setattr(viewers, "ABSENT_SECONDS", -1)
    outcome_of(audience.reclaim())
    assert (set(kernels), audience.full) == ({"open", "spare"}, False)


def test_by_default_only_this_computer_is_served(tmp_path):
    with serving(tmp_path, *PLAIN) as server:
        assert re.fullmatch(r"http://localhost:\d+/", server.link)
        assert server.listening() <= {"127.0.0.1", "::1"}
        assert ask(server, FILES[1]).status == 200
        assert ask(server, FILES[1], Host="another.invalid").status == 403


def test_a_made_up_token_lasts_and_a_proxy_needs_one_too(tmp_path):
    workspace = Workspace(tmp_path)
    token = Options(tmp_path, host="0.0.0.0").secret(workspace)
    assert len(token) >= 32
    assert Options(tmp_path, prefix="lab").secret(workspace) == token
    assert Options(tmp_path / "other", prefix="lab").secret(Workspace(tmp_path / "other")) != token


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--token", "short"], "at least 8"), (["--prefix", "/a b"], "--prefix"), ([], "in use")],
)
def test_bad_options_are_explained(cli, tmp_path, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = cli("dashboard", "--workspace", tmp_path / "new", "--port", port, *options)
    assert outcome.code == 2
    assert cause in outcome.err
    assert not (tmp_path / "new").exists()
