"""Two viewers act at random on one workspace, beside a plain record of what should be true.

PROJECTL_WALK=7,200 takes another seed and more steps.
"""

import os
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import polars as pl
from playwright.sync_api import expect

from projectl import Deck, Rules, simulate
from projectl.analysis import report
from projectl.workspace.comments import CommentStore
from tests.serving import follow, link_of, settle

SEED, STEPS = map(int, os.environ.get("PROJECTL_WALK", "1,19").split(","))
NAMES = ("red", "green", "blue")
COMMENT_BOX = "Comment for your team"
REASON_BOX = "Why keep or reject it?"
QUERIES = {"SELECT COUNT(*) FROM games": 1, "SELECT COUNT(*) FROM seats": 2}  # rows for each game


@dataclass
class Truth:
    """One run. Its name changes, and its games and its W1 tell it from the other."""

    name: str
    games: pl.DataFrame
    points: int
    binned: bool = False


class World:
    def __init__(self, workspace):
        self.workspace, self.runs, self.pins = workspace, {}, {}
        self.posted, self.words = defaultdict(list), (f"w{number}x" for number in count())
        for name, games, points in zip(NAMES, (150, 110), (8, 3), strict=False):
            design = {
                "rules": Rules(seat_bonus=(0, 9)),
                "deck": Deck.base().edit("W1", points=points),
            }
            run = simulate(
                games, seed=points, out=workspace.runs.path(name), progress=False, **design
            )
            report(run)
            self.runs[workspace.runs.id_of(name)] = Truth(name, run.games.collect(), points)

    @property
    def live(self):
        return [run_id for run_id, run in self.runs.items() if not run.binned]


class Viewer:
    def __init__(self, world, tab, name, rng):
        self.world, self.tab, self.rng, self.game = world, tab, rng, len(name)
        self.drafts, self.notes, self.edits = defaultdict(str), defaultdict(str), {}
        self.reasons = defaultdict(str)
        self.first_entry = tab.evaluate("navigation.currentEntry.index")
        tab.locator(".pl-name").fill(name)
        tab.keyboard.press("Tab")

    def press(self, name, within=None):
        """With one click or two."""
        control = (within or self.tab).get_by_role("button", name=name, exact=True)
        control.click(click_count=self.rng.choice((1, 2)))

    def go(self, run_id=None, **link):
        run_id = run_id or self.rng.choice(self.world.live)
        follow(self.tab, run=self.world.runs[run_id].name, **link)
        return run_id

    def type_in(self, box):
        word = f" {next(self.world.words)}"
        box.press("Control+End")
        box.press_sequentially(word)
        return word

    def subject(self):
        """What a comment here is about. B3 is the same card in both runs, and W1 is not."""
        link = link_of(self.tab)
        about = link.get("card" if link["page"] == "cards" else "finding")
        return about and (about, "" if about == "B3" else link["run_id"])

    def open_thread(self, about, run_id=None):
        where = (
            {"page": "overview", "finding": about}
            if ":" in about
            else {"page": "cards", "card": about}
        )
        self.go(run_id, **where)

    def draft(self):
        self.open_thread(self.rng.choice(("W1", "B3", "seats:2")))
        subject = self.subject()
        self.drafts[subject] += self.type_in(self.tab.get_by_placeholder(COMMENT_BOX))
        return subject

    def comment(self):
        subject = self.draft()
        self.press("Comment")
        self.world.posted[subject].append(self.drafts.pop(subject).strip())

    def delete_comment(self):
        self.comment()
        comments = self.tab.locator(".pl-thread .pl-comment")
        before = len(self.world.posted[self.subject()])
        comments.last.get_by_text("Delete").dblclick()
        expect(comments).to_have_count(before - 1)
        self.press("Undo", self.tab.locator(".pl-toast", has_text="The comment"))

    def open_note(self, run_id=None, step=None):
        step = step or self.rng.choice((2, 5))
        run_id = self.go(run_id, page="replay", game=self.game, step=step, tool="annotate")
        return (run_id, step), self.tab.get_by_placeholder("Comment on this move")

    def annotate(self):
        place, box = self.open_note()
        assert box.input_value().split() == self.notes[place].split()
        self.notes[place] += self.type_in(box)

    def delete_game(self):
        """The game that holds this viewer's note, and then back again."""
        self.annotate()
        self.press("Save")
        settle(self.tab)
        self.tab.get_by_role("button", name="Delete game").dblclick()
        self.press("Delete for everyone?")
        self.press("Undo", self.tab.locator(".pl-toast", has_text="game").last)

    def start_game(self):
        before = len(self.world.workspace.unfinished.names())
        self.go(page="play")
        self.tab.get_by_role("button", name="Start", exact=True).dblclick()
        settle(self.tab)
        assert len(self.world.workspace.unfinished.names()) == before + 1

    def give_reason(self):
        version = self.rng.choice(("classic", "revised"))
        self.go(page="journal", version=version)
        self.reasons[version] += self.type_in(self.tab.get_by_placeholder(REASON_BOX))

    def edit(self):
        self.go(page="cards", card="W1")
        points = self.rng.randrange(10, 99)
        self.press("Edit in Design")
        settle(self.tab)
        self.tab.get_by_label("Points", exact=True).fill(str(points))
        self.tab.keyboard.press("Enter")
        self.edits[link_of(self.tab)["draft"]] = points

    def query(self):
        self.go(page="explore", view="sql", sql=self.rng.choice(list(QUERIES)))
        self.press("Run query")
        expect(self.tab.locator(".pl-result td")).to_be_visible()

    def pin(self):
        self.query()
        self.press("Pin for the team")
        title = next(self.world.words)
        self.tab.locator("dialog input").fill(title)
        self.world.pins[title] = QUERIES[link_of(self.tab)["sql"]]
        self.press("Pin", self.tab.locator("dialog"))
        self.check()
        self.change_run()

    def filter(self):
        self.go(page="explore", more=1)
        self.tab.get_by_label("Rounds", exact=True).press_sequentially(
            f"{self.rng.choice((7, 8))}.."
        )
        self.change_run()
        assert "rounds" in link_of(self.tab)

    def change_run(self):
        picker, run = self.tab.get_by_label("Run", exact=True), self.rng.choice(self.world.live)
        picker.focus()
        picker.select_option(self.world.runs[run].name)

    def run_row(self):
        run = self.world.runs[self.go(page="runs")]
        return run, self.tab.locator(f".pl-row[data-run={run.name}]")

    def rename(self):
        """Often to a name that the other run has had."""
        run, row = self.run_row()
        self.press("Rename", row)
        taken = [self.world.runs[run_id].name for run_id in self.world.runs]
        run.name = next(name for name in NAMES if name not in taken)
        self.tab.locator("dialog input").fill(run.name)
        self.press("Rename", self.tab.locator("dialog"))

    def delete_or_restore(self):
        run, row = self.run_row()
        if binned := [run for run in self.world.runs.values() if run.binned]:
            self.press("Restore", self.tab.locator("[data-item]", has_text=binned[0].name).first)
            binned[0].binned = False
        else:
            self.press("Delete", row)
            self.press("Delete", self.tab.locator("dialog"))
            run.binned = True

    def back(self):
        if self.tab.evaluate("navigation.currentEntry.index") > self.first_entry:
            self.tab.evaluate(
                "history.back(), new Promise((done) => addEventListener('popstate', done))"
            )

    def reload(self):
        self.tab.reload()

    def check(self):
        """Whatever this viewer now sees must be true of the run that the link names."""
        tab, link = self.tab, link_of(self.tab)
        page, run, body = (
            link["page"],
            self.world.runs.get(link.get("run_id")),
            tab.locator(".pl-body"),
        )
        assert "Something went wrong" not in tab.locator("body").inner_text()
        if page == "design":
            expect(tab.locator(".pl-face")).to_be_visible()
            if points := self.edits.get(link.get("draft")):
                expect(tab.locator(".pl-changes")).to_contain_text(f"→ {points}")
        if page == "journal":
            expect(tab.get_by_placeholder(REASON_BOX)).to_have_value(self.reasons[link["version"]])
        if page in ("design", "journal", "play", "runs") or not run:
            return
        if run.binned:
            assert "saved" in link or "in the bin" in body.inner_text()
            return
        expect(tab.get_by_label("Run", exact=True)).to_have_value(run.name)
        if page == "explore":
            self.check_explore(link, run)
        elif page == "team":
            self.check_pins(run)
        elif page != "replay":
            expect(body).to_contain_text(f"{len(run.games)} games by quick")
        if page in ("overview", "cards") and (subject := self.subject()):
            if subject[0] == "W1":
                expect(tab.locator(".pl-identity")).to_contain_text(f"{run.points} points")
            expect(tab.get_by_placeholder(COMMENT_BOX)).to_have_value(self.drafts[subject])
            expect(tab.locator(".pl-thread .pl-comment p")).to_have_text(self.world.posted[subject])

    def check_explore(self, link, run):
        passing = run.games.filter(pl.col("rounds") >= int(link.get("rounds", "0").rstrip(".")))
        heading = f"{len(passing)} of " * ("rounds" in link) + f"{len(run.games)} games"
        expect(self.tab.locator(".pl-count h1")).to_have_text(heading)
        if link.get("view") == "sql":
            expect(self.tab.locator(".pl-sql textarea")).to_have_value(link["sql"])
            for cell in self.tab.locator(".pl-result td:visible").all_inner_texts():
                assert int(cell) == QUERIES[link["sql"]] * len(run.games)

    def check_pins(self, run):
        for title, rows in self.world.pins.items():
            pin = self.tab.locator(".pl-panel", has_text=title)
            expect(pin).to_contain_text(f"{run.name}, {len(run.games)} games")
            expect(pin.get_by_role("cell")).to_have_text(str(rows * len(run.games)))

    def check_that_nothing_is_lost(self):
        for about, run_id in [subject for subject, text in self.drafts.items() if text]:
            self.open_thread(about, run_id)
            self.check()
        for place, text in self.notes.items():
            expect(self.open_note(*place)[1]).to_have_value(re.compile(r"\s+".join(text.split())))
        for version in list(self.reasons):
            follow(self.tab, page="journal", version=version)
            self.check()
        for draft in self.edits:
            follow(self.tab, page="design", draft=draft)
            self.check()


ACTIONS = [
    *("draft", "draft", "comment", "delete_comment", "annotate", "delete_game", "start_game"),
    *("edit", "give_reason", "query", "pin", "filter", "rename", "rename", "delete_or_restore"),
    *("back", "back", "back", "reload"),
]


def test_nothing_typed_is_lost_and_every_result_matches_its_heading(visit, workspace):
    world, rng = World(workspace), random.Random(SEED)
    viewers = [Viewer(world, visit(run=NAMES[0]), name, rng) for name in ("Ada", "Benno")]
    rounds = (rng.sample(ACTIONS, len(ACTIONS)) for _ in range(0, STEPS, len(ACTIONS)))
    for action in [action for shuffled in rounds for action in shuffled]:
        viewer = rng.choice(viewers)
        print(viewers.index(viewer), action, viewer.tab.url)  # shown if the test fails
        getattr(viewer, action)()
        viewer.check()

    if len(world.live) < len(world.runs):
        viewers[0].delete_or_restore()
        settle(viewers[0].tab)
    for viewer in viewers:
        viewer.check_that_nothing_is_lost()
    stored = [
        one.text for one in CommentStore(workspace).recent(1_000) if re.match(r"w\d+x", one.text)
    ]
    assert sorted(stored) == sorted(text for texts in world.posted.values() for text in texts)
    assert {pin for pin in workspace.pins.names() if re.match(r"w\d+x", pin)} == world.pins.keys()
