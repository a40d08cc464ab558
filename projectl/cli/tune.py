"""`projectl tune`"""

from pathlib import Path
from typing import Annotated, Any

import typer
from platformdirs import user_cache_path

from projectl.analysis.experiments.targets import Targets
from projectl.analysis.experiments.tune import TRAININGS, tune
from projectl.analysis.experiments.tune_result import Tuning
from projectl.analysis.learning import PROVISIONAL, USUAL_BOT
from projectl.cli import experiment_options as shared
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import (
    JsonOption,
    SeedOption,
    WorkersOption,
    err,
    out,
    pairs_from,
    print_json,
    range_from,
)
from projectl.cli.design_options import WORKSPACE, ForceOption, WorkspaceOption, refuse_to_overwrite
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.workspace.measures import saved_measures


@takes_design
def command(
    design: Design,
    fair: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Target: seats this near a fair share.")
    ] = None,
    rounds: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH", help="Target: the mean length, as 10..12.")
    ] = None,
    margin: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH", help="Target: the mean winning margin.")
    ] = None,
    comebacks: Annotated[
        str | None,
        typer.Option(metavar="LOW..HIGH", help="Target: the % of winners who were once 3 behind."),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW..HIGH", help="Target: any measure's mean. May be repeated."),
    ] = None,
    no_flagged: Annotated[
        bool, typer.Option("--no-flagged", help="Target: no flagged card. The default target.")
    ] = False,
    card_effect: Annotated[
        float | None, typer.Option(metavar="POINTS", help="The effect that flags a card.")
    ] = None,
    printed_too: Annotated[
        bool,
        typer.Option("--printed-too", help="In your own deck, count flagged printed cards too."),
    ] = False,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SETTING[=VALUES]",
            help="What may change: cards, turn_order, catch_up, W9.points=0..3. May be repeated.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="For each trial.")] = 20_000,
    trials: Annotated[int, typer.Option(min=1, help="The most designs to try.")] = 40,
    bot: Annotated[
        str, typer.Option("--bots", metavar="BOT", help="Plays the trials.")
    ] = USUAL_BOT,
    stronger: Annotated[str, typer.Option(metavar="BOT", help="Checks the winner.")] = "search:16",
    stronger_games: Annotated[int, typer.Option(min=1, help="For that check.")] = 2_000,
    players: shared.CountsOption = None,
    casual: shared.CasualOption = None,
    trainings: shared.TrainingsOption = TRAININGS,
    html: shared.MemoOption = None,
    recommend: shared.AdviceOption = "",
    workspace: WorkspaceOption = WORKSPACE,
    seed: SeedOption = 0,
    file: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="Write the design (.json) or deck (.csv, .xlsx)."
        ),
    ] = None,
    force: ForceOption = False,
    journal: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keeps trials for resuming. Default: your cache folder."),
    ] = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Search for the smallest change that meets targets, and confirm it.

    Ctrl-C stops it. The same command carries on from there, also with more --trials.
    """
    refuse_to_overwrite(file, force)
    if file and file.suffix.lower() not in (".json", ".csv", ".xlsx"):
        raise ProjectLError(f"{file} should end in .json, .csv or .xlsx.")
    ranges = {"rounds": rounds, "margin": margin, "comebacks": comebacks}
    aims: dict[str, Any] = {k: range_from(v, f"--{k}") for k, v in ranges.items() if v is not None}
    if target:
        named = pairs_from(target, "--target")
        aims["within"] = {name: range_from(ends, "--target") for name, ends in named.items()}
    cards = no_flagged or printed_too or card_effect is not None or (fair is None and not aims)
    targets = Targets(
        fair, no_flagged=cards, card_effect=card_effect, printed_too=printed_too, **aims
    )
    shared.check_memo(html, recommend)
    with watching("Tuning") as (progress, stop):
        tuning = tune(
            design,
            targets,
            vary or (),
            games,
            bot,
            players=shared.counts_from(players),
            trainings=trainings,
            measures=saved_measures(workspace),
            casual=shared.casual_from(casual),
            seed=seed,
            trials=trials,
            stronger=stronger,
            stronger_games=stronger_games,
            journal=journal or user_cache_path("projectl") / "tuning",
            workers=workers,
            on_update=_first_answer,
            progress=progress,
            stop=stop,
        )
    if file and tuning.on_target:
        _write(tuning.design, design, file)
    shared.write_memo(html, tuning, recommend)
    if json:
        print_json(tuning.to_dict())
    else:
        out.print(tuning.verdict())
    if file and not tuning.on_target:
        err.print(f"No fix, so {file} was not written.")
    exit_if_stopped(stop)


def _first_answer(so_far: Tuning) -> None:
    if so_far.provisional:
        missed = [so_far.reading_of(check) for check in so_far.checks if check["miss"]]
        told = f"off target: {'; '.join(missed)}" if missed else "on target"
        err.print(f"{PROVISIONAL}as it is, it is {told}.")


def _write(tuned: Design, start: Design, file: Path) -> None:
    whole = file.suffix.lower() == ".json"
    (tuned.replace(name=file.stem) if whole else tuned.deck).write(file)
    err.print(f"Wrote {file}")
    if not whole and (lost := tuned.changes_from(start.replace(deck=tuned.deck))):
        err.print(
            f"A deck file holds no rules, so it lacks this part of the fix: {'; '.join(lost)}. "
            "A .json file holds both."
        )
