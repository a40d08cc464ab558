"""The plain pages that the server itself shows: sign in, full, not found."""

from pathlib import Path
from typing import Any

from tornado.web import RequestHandler

from projectl.text.markup import render

PAGE = Path(__file__).with_name("notice.html")


def send_notice(
    handler: RequestHandler, status: int, title: str, advice: str, sign_in: bool = False
) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(render(PAGE, title=title, advice=advice, sign_in=sign_in))


class NoticeHandler(RequestHandler):
    """Answers any method with one notice."""

    def initialize(self, **notice: Any) -> None:
        self._notice = notice

    def prepare(self) -> None:
        send_notice(self, **self._notice)
