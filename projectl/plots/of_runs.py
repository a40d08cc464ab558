"""Letting a plot take a run, or several, in the place of the table that it draws."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from typing import Any

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.selection import named_runs, select
from projectl.analysis.studies.study import Study
from projectl.model.errors import ProjectLError
from projectl.plots.theme import plain
from projectl.text.words import listed

Plot = Callable[..., go.Figure]

MOST_PANELS = 6
_GAP = 0.04


def draws(
    measure: Callable[..., pl.DataFrame], *passed_on: str, of_study: bool = False
) -> Callable[[Plot], Plot]:
    """For a plot of `measure`'s table. The arguments named in `passed_on` go to both."""

    def decorate(plot: Plot) -> Plot:
        parameters = signature(plot)
        first = next(iter(parameters.parameters))

        def one(source: Any, given: dict[str, Any]) -> go.Figure:
            if isinstance(source, pl.DataFrame):
                return plot(source, **given)
            if of_study and not isinstance(source, Study):
                raise ProjectLError(f"{plot.__name__} draws a study, such as open_study(folder).")
            facts = {} if of_study else _facts(source)
            known = {name: fact for name, fact in facts.items() if name in parameters.parameters}
            table = measure(source, **{name: given[name] for name in passed_on if name in given})
            return plot(table, **known | given)

        @wraps(plot)
        def drawing(*arguments: Any, **named: Any) -> go.Figure:
            given = dict(parameters.bind_partial(*arguments, **named).arguments)
            source = given.pop(first, None)
            # Only a table of several runs has this type; a study's `run` column is plain text.
            if isinstance(source, pl.DataFrame) and source.schema.get("run") == pl.Enum:
                parts = source.partition_by("run", as_dict=True, include_key=False)
                source = {name: part for (name,), part in parts.items()}
            if not isinstance(source, Mapping | list | tuple):
                return one(source, given)
            return in_panels({name: one(run, given) for name, run in named_runs(source).items()})

        return drawing

    return decorate


def _facts(source: Any) -> dict[str, Any]:
    games = select(source)
    bots = listed(dict.fromkeys(games.run.bots)) if games.run.source == "simulated" else "people"
    return {"bots": bots + " (unofficial)" * games.run.unofficial, "games": games.count()}


def in_panels(figures: Mapping[str, go.Figure]) -> go.Figure:
    """Figures of one kind side by side, on shared scales, each under its name."""
    if len(figures) > MOST_PANELS:
        raise ProjectLError(f"A chart shows up to {MOST_PANELS} runs, not {len(figures)}.")
    first = next(iter(figures.values())).layout
    whole = go.Figure(layout=first)
    whole.layout.shapes = whole.layout.annotations = ()
    whole.update_layout(title_subtitle_text="", margin_t=84)
    width, in_legend = (1 + _GAP) / len(figures), set()
    for place, (name, figure) in enumerate(figures.items()):
        n = str(place + 1) if place else ""
        span = [place * width, min((place + 1) * width - _GAP, 1)]
        across = {**figure.layout.xaxis.to_plotly_json(), "domain": span, "anchor": f"y{n}"}
        up = {**figure.layout.yaxis.to_plotly_json(), "anchor": f"x{n}"}
        up |= {"matches": "y", "showticklabels": False, "title": None} if place else {}
        whole.update_layout({f"xaxis{n}": across, f"yaxis{n}": up})
        for trace in figure.data:
            trace.update(xaxis=f"x{n}", yaxis=f"y{n}", legendgroup=trace.name)
            if trace.name in in_legend:
                trace.update(showlegend=False)
            if trace.type == "heatmap" and place:
                trace.update(showscale=False)
            whole.add_trace(trace)
        in_legend |= {trace.name for trace in figure.data}

        def here(mark: Any, n: str = n) -> Any:
            refs = {f"{axis}ref": mark[f"{axis}ref"] or axis for axis in "xy"}
            return mark.update({k: f"{k[0]}{n}{' domain' * (len(v) > 1)}" for k, v in refs.items()})

        for shape in figure.layout.shapes:
            whole.add_shape(here(shape).update(showlegend=bool(shape.showlegend and not place)))
        heading = go.layout.Annotation(
            text=f"<b>{plain(name)}</b><br>{figure.layout.title.subtitle.text.partition(' · ')[0]}",
            **{"xref": "paper", "yref": "paper", "x": 0.5, "y": 1, "yanchor": "bottom"},
            showarrow=False,
            font_size=11,
        )
        for annotation in (*figure.layout.annotations, heading):
            whole.add_annotation(here(annotation))
    return whole
