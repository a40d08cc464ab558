"""The routes of our own, and which of Voilà's are kept."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tornado.web import RequestHandler, StaticFileHandler
from voila.static_file_handler import TemplateStaticFileHandler
from voila.tornado.handler import TornadoVoilaHandler

from projectl.app.server.notices import NoticeHandler
from projectl.app.server.viewers import PageHandler

# Left out: files under the notebook's folder, the preheating socket, and Jupyter's login.
KEPT = ("api/kernels/", "voila/static/", "voila/labextensions/")


class Goodbye(RequestHandler):
    """A closing tab posts here."""

    async def post(self, kernel_id: str) -> None:
        self.set_status(204)
        await self.finish()
        await self.settings["audience"].dismiss(kernel_id)


class PlotlyScript(StaticFileHandler):
    def initialize(self) -> None:  # type: ignore[override]
        package = find_spec("plotly")
        assert package and package.origin
        super().initialize(str(Path(package.origin).parent / "package_data"))

    def parse_url_path(self, url_path: str) -> str:
        return "plotly.min.js"

    def get_cache_time(self, *_: Any) -> int:
        return 3600


def routes(prefix: str, voila_routes: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    page_settings = next(route[2] for route in voila_routes if route[1] is TornadoVoilaHandler)
    missing = {"status": 404, "title": "Not found", "advice": f"The dashboard is at {prefix}."}
    return [
        (prefix, PageHandler, page_settings),
        (rf"{prefix}(plotly\.js)", PlotlyScript),
        (rf"{prefix}voila/templates/(projectl/static/\w[\w.-]*)", TemplateStaticFileHandler),
        (rf"{prefix}voila/api/shutdown/([\w-]+)", Goodbye),
        *(route for route in voila_routes if route[0].removeprefix(prefix).startswith(KEPT)),
        (r".*", NoticeHandler, missing),
    ]
