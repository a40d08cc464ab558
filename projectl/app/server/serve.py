"""Starting and stopping the server."""

import asyncio
import errno
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from jinja2 import DictLoader, Environment
from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_sockets
from traitlets.config import Config
from voila.app import Voila
from voila.configuration import VoilaConfiguration

from projectl.app.server.bundled import bundled
from projectl.app.server.dispatcher import Dispatcher
from projectl.app.server.gate import GatedApplication
from projectl.app.server.options import Options
from projectl.app.server.routes import routes
from projectl.app.server.system import fix_file_types, make_room_for
from projectl.app.server.viewers import Audience
from projectl.model.errors import ProjectLError, log
from projectl.text.words import count
from projectl.workspace.backups import look_after
from projectl.workspace.folder import Workspace

FIRST_PORT = 8866
# All that a viewer may say to a kernel. Above all, there is no `execute_request`.
VIEWER_MESSAGES = [
    "comm_open",
    "comm_close",
    "comm_msg",
    "comm_info_request",
    "kernel_info_request",
]


def serve(options: Options, on_ready: Callable[[int, str], object]) -> None:
    """Serve until interrupted. `on_ready` gets the port, and the token if one is needed."""
    sockets = _listen(options)
    workspace = Workspace(options.workspace)
    token = options.secret(workspace)
    options = _within_open_files(options)
    fix_file_types()
    with suppress(ProjectLError, OSError):  # the dispatcher tries again, and says why not
        look_after(workspace)
    # ZeroMQ needs a selector loop, which is not the default on Windows.
    with (
        tempfile.TemporaryDirectory(prefix="projectl-", ignore_cleanup_errors=True) as scratch,
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        _set_environment(options, workspace, Path(scratch))
        voila = _voila(options, scratch)

        def announce() -> None:
            on_ready(sockets[0].getsockname()[1], token)

        runner.run(_run(voila, options, workspace, token, sockets, announce))


def _within_open_files(options: Options) -> Options:
    room = make_room_for(options.max_viewers + options.preheat)
    preheat = min(options.preheat, max(room - 1, 0))
    viewers = max(room - preheat, 1)
    if viewers < options.max_viewers:
        log.warning("This system's limit on open files allows only %s.", count(viewers, "tab"))
    return replace(options, max_viewers=viewers, preheat=preheat)


def _listen(options: Options) -> list[socket.socket]:
    ports = range(FIRST_PORT, FIRST_PORT + 50) if options.port is None else [options.port]
    for port in ports:
        try:
            return bind_sockets(port, options.host)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = error.strerror or error
                raise ProjectLError(f"Cannot listen on {options.host}:{port}: {cause}.") from None
    raise ProjectLError(f"Port {ports[0]} is in use. Choose another with --port.")


def _set_environment(options: Options, workspace: Workspace, scratch: Path) -> None:
    """Kernels and job workers inherit this."""
    os.environ.pop("PROJECTL_TOKEN", None)
    workspace.stand_in_for_home()
    search_path = [str(bundled("dashboards") / "jupyter"), os.environ.get("JUPYTER_PATH", "")]
    os.environ.update(
        PROJECTL_WORKSPACE=str(workspace.root),
        PROJECTL_READ_ONLY=str(int(options.read_only)),
        PROJECTL_BUILTIN_BOTS_ONLY="1",
        JUPYTER_PATH=os.pathsep.join(filter(None, search_path)),
        # Keeps the user's IPython start-up files out, and works without a writable home.
        IPYTHONDIR=str(scratch / "ipython"),
        JUPYTER_DATA_DIR=str(scratch / "jupyter"),
    )


def _voila(options: Options, scratch: str) -> Voila:
    """Voilà set up from these settings alone, whatever configuration files lie about."""
    config = Config()
    config.VoilaConfiguration.update(
        template="projectl",
        allow_template_override="NO",
        allow_theme_override="NO",
        preheat_kernel=options.preheat > 0,
        default_pool_size=options.preheat,
        extension_allowlist=[
            "anywidget",
            "projectl",
            "@jupyter-widgets/jupyterlab-manager",
            "@voila-dashboards/widgets-manager8",
        ],
    )
    # The next spare kernel starts once the viewer who took one has their first page.
    config.VoilaKernelManager.fill_delay = 4
    config.KernelManager.update(autorestart=False, shutdown_wait_time=2)
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    config.NotebookNotary.update(db_file=":memory:", secret=os.urandom(32))
    config.ContentsManager.allow_hidden = True  # we may be installed under a .venv
    voila = Voila(
        config=config,
        notebook_path=str(bundled("dashboards") / "balance_lab.ipynb"),
        base_url=options.prefix,
        connection_dir=scratch,
        log_level=logging.ERROR,
    )
    voila.voila_configuration = VoilaConfiguration(parent=voila)
    voila.setup_template_dirs()
    return voila


async def _run(
    voila: Voila,
    options: Options,
    workspace: Workspace,
    token: str,
    sockets: list[socket.socket],
    announce: Callable[[], object],
) -> None:
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # its warnings quote addresses
    settings = voila.init_settings()
    # Jupyter's own error pages need files that are not served here.
    plain_errors = DictLoader({"error.html": "{{ status_code }} {{ status_message }}"})
    settings["jinja2_env"] = Environment(loader=plain_errors, autoescape=True)
    kernels = voila.kernel_manager
    kernels.allowed_message_types = VIEWER_MESSAGES
    kernels.allow_tracebacks = False
    audience = Audience(kernels, options.max_viewers)
    voila.app = GatedApplication(
        token,
        options.prefix,
        **settings,
        audience=audience,
        allow_unauthenticated_access=True,  # the gate has already decided
    )
    voila.app.add_handlers(".*$", routes(options.prefix, voila.init_handlers()))
    server = HTTPServer(voila.app, max_body_size=2**16)
    server.add_sockets(sockets)

    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stopping.set))
    for_jobs = Workspace(workspace.root, read_only=options.read_only)
    dispatcher = Dispatcher(for_jobs, preheat=options.preheat > 0)
    closing = threading.Event()
    dispatching = threading.Thread(target=dispatcher.run, args=[closing], name="dispatcher")
    reclaiming = PeriodicCallback(audience.reclaim, 1000)
    dispatching.start()
    reclaiming.start()
    try:
        await asyncio.to_thread(announce)
        sys.stdout.flush()
        await stopping.wait()
    finally:
        server.stop()
        reclaiming.stop()
        closing.set()
        dispatching.join()
        # Kernels that are still warming up would complain of being shut down.
        logging.disable(logging.CRITICAL)
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        ending = [
            kernels.get_kernel(each).shutdown_kernel(now=True) for each in kernels.list_kernel_ids()
        ]
        await asyncio.gather(*ending, return_exceptions=True)
