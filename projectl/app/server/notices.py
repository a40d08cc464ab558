"""The plain pages that the server itself shows: sign in, full, not found."""

from html import escape
from typing import Any

from tornado.web import RequestHandler

_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title} · Project L balance lab</title><link rel="icon" href="data:,">
<style>
  body {{ display: grid; place-items: center; min-height: 90vh; background: #f3f5f8;
          color: #1c2430; font: 15px/1.5 system-ui, sans-serif; }}
  main {{ max-width: 400px; padding: 24px 32px 28px; border: 1px solid #dde2e9;
          border-radius: 10px; background: #fff; }}
  h1 {{ margin: 4px 0; font-size: 20px; }}
  small, p {{ color: #5d6878; }}
  form {{ display: flex; gap: 8px; }}
  input {{ flex: 1; }}
  input, button {{ padding: 8px 12px; border: 1px solid #c5ccd6; border-radius: 7px;
                   font: inherit; }}
  button {{ border: 0; background: #0b63a8; color: #fff; cursor: pointer; }}
</style>
<main><small>Project L balance lab</small><h1>{title}</h1><p>{advice}</p>{form}</main></html>
"""


def send_notice(
    handler: RequestHandler, status: int, title: str, advice: str, form: str = ""
) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(_PAGE.format(title=escape(title), advice=escape(advice), form=form))


class NoticeHandler(RequestHandler):
    """Answers any method with one notice."""

    def initialize(self, **notice: Any) -> None:
        self._notice = notice

    def prepare(self) -> None:
        send_notice(self, **self._notice)
