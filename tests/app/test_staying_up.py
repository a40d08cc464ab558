"""A real server, under the defaults of macOS and Windows and with things going wrong."""

import asyncio
import json
import shlex
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import psutil
import pytest
from tornado.websocket import websocket_connect

from projectl.app.server import system
from tests.app.talking import ask, channels, message, open_page, outcome_of
from tests.serving import serving, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")

AS_ELSEWHERE = """
import mimetypes, resource, runpy, sys
for suffix in (".js", ".css", ".svg"):
    mimetypes.add_type("text/plain", suffix)
resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
del sys.argv[1:3]
runpy.run_module("projectl", run_name="__main__")
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    python = folder / "python"
    python.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", AS_ELSEWHERE])} "$@"')
    python.chmod(0o700)
    options = ("--no-starter", "--preheat", "1", "--prefix", "/lab", "--max-viewers", "1")
    with serving(folder / "workspace", *options, python=python) as server:
        yield server


def kernels(server):
    return server.children("ipykernel_launcher")


def has_died(process):
    """A killed process counts as alive, to its parent, until its last thread has ended."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def test_scripts_keep_their_types_whatever_the_registry_says(server):
    for route, kind in [
        ("voila/static/voila.js", "text/javascript"),
        ("plotly.js", "text/javascript"),
        ("voila/templates/projectl/static/page.css", "text/css"),
        ("voila/templates/projectl/static/logo.svg", "image/svg+xml"),
    ]:
        assert ask(server, route, token=server.token).getheader("Content-Type").startswith(kind)


def test_the_limit_on_open_files_is_raised(server):
    allowed, ceiling = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert allowed >= min(ceiling, 1024)


def test_a_limit_that_cannot_be_raised_means_fewer_tabs():
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 400))\n"
        "from projectl.app.server.system import make_room_for; print(make_room_for(22))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"14"]


def test_the_prefix_gets_its_slash_before_signing_in(server):
    for method in ("GET", "POST"):
        response = ask(server, "/lab?page=cards", method, "")
        assert (response.status, response.getheader("Location")) == (307, "/lab/?page=cards")


def test_a_locked_database_does_not_hold_the_server_up(server):
    with closing(sqlite3.connect(server.workspace / "projectl.sqlite", timeout=60)) as database:
        database.execute("BEGIN EXCLUSIVE")
        process, answers = psutil.Process(server.process.pid), 0

        def dispatcher_is_waiting():
            return any(file.path.endswith("projectl.sqlite") for file in process.open_files())

        wait_until(dispatcher_is_waiting)
        while answers < 20:
            answers += ask(server, "missing", token=server.token).status == 404
        # Had each answer waited for the dispatcher, that would have given up and said so.
        assert "is locked" not in server.log.read_text(encoding="utf-8")


def test_dead_kernels_are_replaced_and_give_up_their_seats(server):
    (spare,) = wait_until(lambda: kernels(server))
    spare.kill()
    wait_until(lambda: has_died(spare))
    idle = psutil.Process(server.process.pid).num_fds()
    kernel_id = open_page(server)
    assert ask(server, f"api/kernels/{kernel_id}", token=server.token).status == 200
    assert ask(server, token=server.token).status == 503
    assert psutil.Process(server.process.pid).num_fds() < idle + 2 * system.FILES_PER_KERNEL

    for kernel in kernels(server):
        if any(kernel_id in word for word in kernel.cmdline()):
            kernel.kill()
    route = f"api/kernels/{kernel_id}"
    wait_until(lambda: ask(server, route, token=server.token).status == 404, 30)
    ask(server, f"voila/api/shutdown/{open_page(server)}", "POST", "", token=server.token)


def test_a_fault_in_the_kernel_reaches_the_terminal_and_not_the_viewer(server):
    kernel_id = wait_until(lambda: open_page(server))

    async def converse():
        socket = await websocket_connect(channels(server, kernel_id, server.token))
        heard = []

        async def until_answered():
            await socket.write_message(message("shell", "comm_info_request"))
            while (reply := json.loads(await socket.read_message()))["msg_type"] != (
                "comm_info_reply"
            ):
                heard.append(reply)
            return reply["content"]["comms"]

        for comm_id in await until_answered():
            # One that a guarded handler fails on, and one that ipywidgets itself does.
            for data in ({"method": "custom", "content": {"event": "none"}}, {"method": "update"}):
                state = {**data, "state": {"_view_count": "many"}}
                await socket.write_message(
                    message("shell", "comm_msg", comm_id=comm_id, data=state)
                )
        await until_answered()
        await asyncio.to_thread(threading.Event().wait, 0.5)  # streams are sent after a delay
        await until_answered()
        socket.close()
        return heard

    heard = outcome_of(asyncio.wait_for(converse(), 120))
    assert {reply["msg_type"] for reply in heard} <= {"status", "comm_msg", "iopub_welcome"}
    assert "Traceback" not in json.dumps(heard)
    log = server.log.read_text(encoding="utf-8")
    assert "AttributeError" in log and "TraitError" in log
