"""One check in front of every route, so that none can be left open by mistake."""

import asyncio
import hashlib
import hmac
from typing import Any
from urllib.parse import urlencode, urlsplit

from tornado.httputil import HTTPHeaders, HTTPServerRequest
from tornado.web import Application, OutputTransform, RequestHandler

from projectl.app.server.notices import NoticeHandler, send_notice
from projectl.app.server.options import is_loopback

COOKIE_DAYS = 30
# The first rule keeps the page from loading anything that another host serves.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Key:
    """A token, and the cookie that stands for it once a browser has shown it."""

    def __init__(self, token: str, prefix: str) -> None:
        self.token, self.prefix = token, prefix
        self._proof = hmac.new(token.encode(), b"projectl viewer", hashlib.sha256).hexdigest()

    def matches(self, attempt: str | bytes) -> bool:
        given = attempt if isinstance(attempt, bytes) else attempt.encode(errors="replace")
        return hmac.compare_digest(given, self.token.encode())

    def in_link(self, request: HTTPServerRequest) -> bool:
        return any(map(self.matches, request.query_arguments.get("token", ())[:1]))

    def admits(self, request: HTTPServerRequest) -> bool:
        cookie = request.cookies.get(self._cookie_name(request))
        return (
            (
                cookie is not None
                and hmac.compare_digest(cookie.value.encode(), self._proof.encode())
            )
            or self.in_link(request)
            or self.matches(request.headers.get("Authorization", "").partition(" ")[2])
        )

    def cookie(self, request: HTTPServerRequest) -> str:
        secure = "; Secure" if request.headers.get("X-Forwarded-Proto") == "https" else ""
        return (
            f"{self._cookie_name(request)}={self._proof}; Path={self.prefix}; "
            f"Max-Age={COOKIE_DAYS * 86400}; HttpOnly; SameSite=Lax{secure}"
        )

    def _cookie_name(self, request: HTTPServerRequest) -> str:
        # Browsers share cookies between ports, and two dashboards must not undo each other's.
        return f"projectl-{hashlib.sha256(request.host.encode()).hexdigest()[:8]}"


class SignIn(RequestHandler):
    """Takes the place of any route that is asked for without the token."""

    def initialize(self, key: Key) -> None:
        self._key = key

    async def prepare(self) -> None:
        attempt = self.request.body_arguments.get("password", [b""])[0]
        if self._key.matches(attempt):
            self.add_header("Set-Cookie", self._key.cookie(self.request))
            link = {k: v for k, v in self.request.query_arguments.items() if k != "token"}
            self.redirect(f"./?{urlencode(link, doseq=True)}", status=303)
            return
        advice = "Open the link that you were sent, or enter its token or password."
        if attempt or "token" in self.request.query_arguments:
            await asyncio.sleep(0.5)  # slows guessing
            advice = "That is not this dashboard's token or password."
        send_notice(self, 403, "Sign in", advice, sign_in=True)


class AddSlash(RequestHandler):
    """The cookie and the page's own addresses need the prefix's last slash."""

    def prepare(self) -> None:
        query = self.request.query and f"?{self.request.query}"
        self.redirect(f"{self.request.path}/{query}", status=307)


class GatedApplication(Application):
    def __init__(self, token: str, prefix: str, **settings: Any) -> None:
        key = self._key = Key(token, prefix)

        class AddHeaders(OutputTransform):
            def __init__(self, request: HTTPServerRequest) -> None:
                self._request = request

            def transform_first_chunk(
                self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
            ) -> tuple[int, HTTPHeaders, bytes]:
                headers.update(HEADERS)
                if token and key.in_link(self._request):
                    headers.add("Set-Cookie", key.cookie(self._request))
                return status_code, headers, chunk

        super().__init__(transforms=[AddHeaders], **settings)

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        if refusal := self._refusal(request):
            notice = {"status": 403, "title": "Not allowed", "advice": refusal}
            return self.get_handler_delegate(request, NoticeHandler, notice)
        if f"{request.path}/" == self._key.prefix:
            return self.get_handler_delegate(request, AddSlash)
        if self._key.token and not self._key.admits(request):
            return self.get_handler_delegate(request, SignIn, {"key": self._key})
        return super().find_handler(request, **kwargs)

    def _refusal(self, request: HTTPServerRequest) -> str:
        # Without a token, another site could reach us by pointing its own name at 127.0.0.1.
        if not self._key.token and not is_loopback(request.host_name):
            return (
                "This dashboard answers only as localhost. "
                "To share it, start it with --host, --prefix or --token."
            )
        origin = request.headers.get("Origin")
        if origin is not None and urlsplit(origin).netloc.lower() != request.host.lower():
            return "The request came from another site. A proxy must pass on the Host header."
        return ""

    def log_request(self, handler: RequestHandler) -> None:
        """Addresses are not logged, as they may hold the token."""
