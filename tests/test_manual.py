"""The examples in the README and the docs work: each page's, in order, in a folder of its own.

They run as written, but with few games. Commands that would start a server, or reach a cluster
that only the reader has, are only checked against the command's options.
"""

import inspect
import re
import shlex
import shutil
import sys
import textwrap
from contextlib import suppress
from functools import wraps
from pathlib import Path

import pytest

import projectl
from projectl import analysis
from projectl.cli.main import _load
from tests.notebook_files import write_notebook

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
SMALL = {"games": 20, "stronger_games": 2, "size": 0.0005, "effort": 0.05, "trials": 2, "deals": 2}
SMALL |= {"trainings": 2}
SEARCHED_GAMES = 2
EXAMPLE = "an example in"
LEAST = {"calibrate": {"games": 500}}
NOT_RUN = re.compile(r"^projectl (dashboard|lab|bench)\b|--scheduler| ID\b")
OWN_CARDS = """id,deck,points,reward,shape,ability,expansion
X1,white,1,2,##/#.,on complete: +2 points,tides
"""


def examples(page):
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        text = textwrap.dedent(text)
        if language in ("python", "sql", "plg"):
            yield language, text
        for line in text.replace("\\\n", " ").splitlines():
            if language in ("", "sh", "console") and re.match(r"(\$ )?projectl ", line):
                yield "command", line.removeprefix("$ ")


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))
]


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """What the examples take the reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    run = projectl.simulate(SMALL["games"], seed=1, out=folder / "sample")
    (folder / "playtests").mkdir()
    for number in range(3):
        run.game(number).write(folder / "playtests" / f"{number}.plg")
    shutil.copy(ROOT / "tests/samples/game-1.plg", folder / "friday.plg")
    scores = run.seats.collect().pivot("seat", index="game", values="score").rows()
    rows = "".join(f"{first:g},{second:g}\n" for _, first, second in scores)
    (folder / "plays.csv").write_text(f"Ada,Ben\n{rows}")
    (folder / "own.csv").write_text(OWN_CARDS)
    own = projectl.Deck.base().add(*projectl.Deck.read(folder / "own.csv"))
    for name in ("mine.csv", "my-cards.csv"):
        own.write(folder / name)
    (folder / "mybot.py").write_text("def play(view):\n    return view.legal_moves()[-1]\n")
    write_notebook(folder / "masters.ipynb", "1 + 1")
    return folder


@pytest.fixture
def reader(readers_files, tmp_path, monkeypatch):
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PROJECTL_JOURNAL")
    monkeypatch.setattr(sys, "path", list(sys.path))
    for package in (projectl, analysis):
        for name in package.__all__:
            if inspect.isfunction(function := getattr(package, name)):
                monkeypatch.setattr(package, name, with_few_games(function))


def with_few_games(function):
    signature, small = inspect.signature(function), SMALL | LEAST.get(function.__name__, {})

    @wraps(function)
    def call(*args, **kwargs):
        if not inspect.currentframe().f_back.f_code.co_filename.startswith(EXAMPLE):
            return function(*args, **kwargs)
        given = signature.bind(*args, **kwargs)
        for name in SMALL.keys() & signature.parameters.keys():
            asked = given.arguments.get(name)
            if isinstance(asked, int | float):
                given.arguments[name] = min(asked, small[name])
            elif asked is None or isinstance(asked, str):
                given.arguments[name] = small[name]
        return function(*given.args, **given.kwargs)

    return call


def run_command(line, cli):
    line, _, file = shlex.join(shlex.split(line, comments=True)).partition(" '>' ")
    _, name, *words = shlex.split(line)
    command = _load(name)
    if NOT_RUN.search(line):
        command.make_context(name, words)
        return
    small = {**SMALL, "games": SEARCHED_GAMES} if "search" in line else SMALL | LEAST.get(name, {})
    on_runs = name == "compare" and "runs/" in line
    for option in command.params:
        if option.name in small and not on_runs:
            words += [option.opts[0], small[option.name]]
    outcome = cli(name, *words)
    assert outcome.code == 0, outcome.err
    if file:
        Path(file).write_text(outcome.out, encoding="utf-8")


def lend_missing_run(example):
    """A page may read `runs/a` without first making it."""
    if re.search(r"(?<!--out )(?<!out=\")runs/a\b", example):
        with suppress(FileExistsError):
            shutil.copytree("sample", "runs/a")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_work(page, reader, cli):
    names = {}
    for language, example in examples(page):
        try:
            lend_missing_run(example)
            if language == "python":
                exec(compile(example, f"{EXAMPLE} {page.name}", "exec"), names)
            elif language == "sql":
                analysis.query(projectl.open_run("sample"), example)
            elif language == "plg":
                projectl.Game.from_text(example).write(
                    "friday.plg" if "Friday" in example else "other.plg"
                )
            else:
                run_command(example, cli)
        except BaseException as error:
            error.add_note(f"In {page.name}:\n{example}")
            raise


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = BLOCK.sub("", page.read_text(encoding="utf-8"))
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
