"""`projectl compare`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.experiments.compare import TRAININGS, compare
from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.pairing import design_of_run
from projectl.analysis.studies.study import open_main_run
from projectl.cli import experiment_options as shared
from projectl.cli.common import (
    DeckOption,
    JsonOption,
    SetOption,
    WorkersOption,
    err,
    out,
    print_json,
)
from projectl.cli.design_options import (
    DESIGN_HELP,
    WORKSPACE,
    CardOption,
    PresetOption,
    WorkspaceOption,
    altered,
    design_named,
)
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.runs import Run
from projectl.workspace.measures import saved_measures


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=f"A run's folder, or {DESIGN_HELP}.")],
    b: Annotated[
        str | None, typer.Argument(metavar="[B]", help="The same; if left out, A with changes.")
    ] = None,
    rules: PresetOption = None,
    settings: SetOption = None,
    deck: DeckOption = None,
    card: CardOption = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="Of each design. Default: 20000.")
    ] = None,
    bots: Annotated[str | None, typer.Option(metavar="A,B", help="Default: adapted.")] = None,
    players: shared.CountsOption = None,
    casual: shared.CasualOption = None,
    trainings: shared.TrainingsOption = TRAININGS,
    html: shared.MemoOption = None,
    recommend: shared.AdviceOption = "",
    seed: Annotated[int | None, typer.Option(min=0, help="Decides the deals.")] = None,
    threshold: Annotated[
        float, typer.Option(min=0, help="Scales the differences that count as mattering.")
    ] = 1.0,
    until_clear: Annotated[
        bool, typer.Option("--until-clear", help="Stop once no measure is unclear.")
    ] = False,
    examples: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save deals that went differently as games.")
    ] = None,
    workspace: WorkspaceOption = WORKSPACE,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Say what changed from A to B, what did not, and what is still unclear.

    Designs are played on the same deals. With A alone, --rules, --set, --deck and --card make B
    from it. With A and B, they apply to each design.
    """

    def subject(text: str) -> Design | Run:
        path = Path(text)
        is_folder = path.is_dir() or (len(path.parts) > 1 and not path.suffix)
        return open_main_run(path) if is_folder else design_named(text, workspace)

    changing = rules or settings or deck or card
    if b is None and not changing:
        raise ProjectLError(
            "Name a second run or design, or change the first with --set or --card."
        )
    if examples and examples.is_file():
        raise ProjectLError(f"--examples needs a folder, but {examples} is a file.")

    def changed(start: Design, name: str) -> Design:
        return altered(start, rules, settings, deck, card).replace(name=name)

    first = subject(a)
    if b is None:
        start = design_of_run(first) if isinstance(first, Run) else first
        pair = [first, changed(start, f"{start.name} (changed)")]
    else:
        pair = [first, subject(b)]
        if changing and all(isinstance(one, Run) for one in pair):
            raise ProjectLError(
                "Both runs are already played, so leave out --rules, --set, --deck and --card."
            )
        pair = [one if isinstance(one, Run) else changed(one, one.name) for one in pair]
    shared.check_memo(html, recommend)
    with watching("Comparing") as (progress, stop):
        comparison = compare(
            pair[0],
            pair[1],
            games,
            bots,
            players=shared.counts_from(players),
            trainings=trainings,
            measures=saved_measures(workspace),
            casual=shared.casual_from(casual),
            seed=seed,
            threshold=threshold,
            until_clear=until_clear,
            workers=workers,
            on_update=_first_answer(),
            progress=progress,
            stop=stop,
        )
    if examples:
        examples.mkdir(parents=True, exist_ok=True)
        for divergence in comparison.divergences:
            for side, game in zip("ab", comparison.replay(divergence), strict=True):
                game.write(examples / f"deal-{divergence.deal}-{side}.plg")
    shared.write_memo(html, comparison, recommend)
    if json:
        print_json(comparison.to_dict())
    else:
        out.print(comparison.verdict())
    exit_if_stopped(stop)


def _first_answer() -> Callable[[Comparison], None]:
    """Prints the provisional verdict once, when it has every player count."""
    shown = False

    def show(so_far: Comparison) -> None:
        nonlocal shown
        if so_far.provisional and len(so_far.counts) >= len(so_far.players) and not shown:
            shown = True
            err.print(f"{so_far.basis} {so_far.headline}", *so_far.lines("changed"), sep="\n")

    return show
