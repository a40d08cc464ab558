"""What makes an object show itself in a notebook."""

from pkgutil import resolve_name


class Shown:
    """Has a display in `projectl.display`."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        # By name, so that no layer, and no cache of results, depends on the displays.
        return str(resolve_name("projectl.display.page:html_of")(self))
