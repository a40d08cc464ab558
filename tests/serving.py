"""Real servers and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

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
        return self.link.partition("?")[0]

    def children(self, module):
        """The server's processes that run a module, such as `ipykernel_launcher`."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if module in child.cmdline():
                    found.append(child)
        return found


@contextmanager
def serving(workspace, *options, python=sys.executable):
    """Run `projectl dashboard` on a free port."""
    workspace.mkdir(parents=True, exist_ok=True)
    log = workspace / "server.log"
    command = [python, "-m", "projectl", "dashboard", "--no-browser", "--port", "0"]
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [*command, "--workspace", ".", *options],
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


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome"]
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
    page.wait_for_selector("body:not([data-busy]):not(:has(#pl-splash)) .pl-body > *")


def follow(tab, **link):
    """Go to another link as Back and Forward do, which keeps the tab's kernel."""
    tab.evaluate(
        "query => { history.pushState(null, '', query); dispatchEvent(new Event('popstate')); }",
        f"?{urlencode(link)}",
    )
    settle(tab)
