"""`projectl measure`: the SQL measures that a workspace's reports and experiments include."""

from typing import Annotated

import typer

from projectl.analysis.explore.sql_measures import sql_measure
from projectl.cli import common
from projectl.cli.common import range_from
from projectl.cli.design_options import WORKSPACE, WorkspaceOption
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import remove_measure, save_measure, saved_measures, stored_form

command = typer.Typer(help="Keep measures of your own, written in SQL, for the whole team.")

Name = Annotated[str, typer.Argument(metavar="NAME")]


@command.command()
def save(
    name: Name,
    sql: Annotated[str, typer.Argument(metavar="SQL", help="Gives the columns game and value.")],
    label: Annotated[str, typer.Option(help="What people see. Default: the name.")] = "",
    matters: Annotated[float, typer.Option(min=0, help="The least change to report.")] = 0.1,
    share: Annotated[bool, typer.Option("--share", help="It runs from 0 to 1.")] = False,
    within: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH", help="A mean outside this is a finding.")
    ] = None,
    workspace: WorkspaceOption = WORKSPACE,
) -> None:
    """Save the mean of a query's column `value` as a measure."""
    ends = None if within is None else range_from(within, "--within")
    save_measure(Workspace(workspace), sql_measure(name, label or name, sql, matters, share, ends))
    common.out.print(f"Saved {name}. Reports, compare, sweep and tune now include it.")


@command.command("list")
def list_(workspace: WorkspaceOption = WORKSPACE, json: common.JsonOption = False) -> None:
    """Show the saved measures."""
    rows = [stored_form(one) for one in saved_measures(workspace)]
    if json:
        common.print_json({"measures": rows})
    else:
        told = [(row["name"], row["label"], " ".join(row["sql"].split())) for row in rows]
        common.print_table(("Name", "Label", "Query"), told)


@command.command()
def remove(name: Name, workspace: WorkspaceOption = WORKSPACE) -> None:
    """Stop measuring one. Results that include it keep their figures."""
    sql = stored_form(remove_measure(Workspace(workspace), name))["sql"]
    common.out.print(f"Removed {name}, which was: {sql}")
