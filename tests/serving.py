"""Real servers and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import psutil

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@dataclass
class Server:
    link: str
    workspace: Path
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        """The link without its token, and always on loopback."""
        address = urlsplit(self.link)
        return f"http://127.0.0.1:{address.port}{address.path}"

    @property
    def token(self):
        return self.link.partition("?token=")[2]

    def listening(self):
        connections = psutil.Process(self.process.pid).net_connections()
        return {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN}

    def children(self, module):
        """The server's processes that run a module, such as `ipykernel_launcher`."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if module in child.cmdline():
                    found.append(child)
        return found


@contextmanager
def serving(workspace, *options, command="dashboard", python=sys.executable):
    """Run `projectl dashboard`, or `lab`, on a free port."""
    workspace.mkdir(parents=True, exist_ok=True)
    log = workspace / "server.log"
    start = [python, "-m", "projectl", command, "--no-browser", "--port", "0"]
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [*start, "--workspace", ".", *options],
            cwd=workspace,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        try:
            link = re.search(r"http\S+", process.stdout.readline())
            assert link, log.read_text(encoding="utf-8")
            yield Server(link[0], workspace, process, log)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()


NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port};
        {location}
    }}
}}
"""


def find_nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def nginx(folder, location):
    """Run nginx on loopback with one `location` block, and yield its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX_CONFIG.format(port=port, location=location))
    command = [find_nginx(), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None
            yield port
        finally:
            process.terminate()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def find_chromium():
    """The headless shell comes first, as it spends nothing on a window."""
    names = [os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser"]
    names += ["google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        yield browser
        browser.close()


def settle(page):
    """Wait until the kernel has answered every click and key so far, and a page is showing."""
    page.wait_for_selector(
        "body:not([data-busy], [data-old-address], :has(#pl-splash)) .pl-body > *"
    )
    page.evaluate("window.projectlPlotly.then(() => new Promise(requestAnimationFrame))")


def follow(tab, *, wait=True, **link):
    """Go to another link as Back and Forward do, which keeps the tab's kernel."""
    tab.evaluate(
        "query => { history.pushState(null, '', query); dispatchEvent(new Event('popstate')); }",
        f"?{urlencode(link)}",
    )
    if wait:
        settle(tab)


def be_busy(tab):
    """Make each widget's script take longer to load than anywidget waits, as on a busy computer."""
    tab.add_init_script(
        """
        const create = URL.createObjectURL;
        const delay = "await new Promise((resolve) => setTimeout(resolve, 2200));";
        URL.createObjectURL = (blob) => {
          if (blob.type !== "text/javascript") return create(blob);
          window.wasBusy = true;
          return create(new Blob([delay, blob], { type: blob.type }));
        };
        """
    )


def link_of(tab):
    settle(tab)
    return dict(parse_qsl(urlsplit(tab.url).query))


def leave(tab):
    """Close a tab as a person does. Closing its context alone would not tell the server."""
    if not tab.is_closed():
        tab.goto("about:blank")
    tab.context.close()


def run_all_cells(tab):
    """In JupyterLab, which ignores the command until it is ready for it."""
    tab.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]")
    prompt = tab.locator(".jp-CodeCell .jp-InputPrompt").first

    def has_begun():
        tab.get_by_role("menuitem", name="Run", exact=True).click()
        tab.click("[data-command='runmenu:run-all']")
        tab.wait_for_timeout(2000)
        return prompt.inner_text().strip("[]: ")

    wait_until(has_begun)
