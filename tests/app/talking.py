"""Speaking to a real server over loopback, as a browser would."""

import asyncio
import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit


def ask(server, route="", method="GET", body=None, *, token=None, **headers):
    address = urlsplit(server.url)
    if token:
        headers["Authorization"] = f"token {token}"
    connection = HTTPConnection(address.hostname, address.port, timeout=120)
    try:
        connection.request(
            method, route if route[:1] == "/" else address.path + route, body, headers
        )
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        return response
    finally:
        connection.close()


def open_page(server):
    """The id of a new viewer's kernel, or None if the dashboard is full."""
    found = re.search(r'"kernelId": "([\w-]+)"', ask(server, token=server.token).text)
    return found and found[1]


def channels(server, kernel_id, token=""):
    return f"ws{server.url.removeprefix('http')}api/kernels/{kernel_id}/channels?token={token}"


def message(channel, kind, **content):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "s", "version": "5.3"}
    parts = {"parent_header": {}, "metadata": {}, "content": content}
    return json.dumps({"channel": channel, "header": header, **parts})


def outcome_of(coroutine):
    """In a thread of its own: after a browser test, Playwright's event loop holds this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
