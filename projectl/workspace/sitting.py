"""A game under way, and who plays each seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from projectl.bots.spec import spec_named
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.snapshot import Snapshot
from projectl.game.unnamed_cards import without_last_name
from projectl.model.errors import ProjectLError

PERSON = "person"


@dataclass
class Sitting:
    """While `recording`, people play at a real table, so cards are named as they turn up."""

    game: Game
    seats: tuple[str, ...]  # PERSON or the name of a built-in bot
    recording: bool = False
    title: str = ""
    minutes: str = ""

    def __post_init__(self) -> None:
        if len(self.seats) != self.game.players:
            raise ProjectLError(f"Say who plays each of the {self.game.players} seats.")
        self.seats = seats_of(self.seats)

    @classmethod
    def of(cls, annotated: AnnotatedGame) -> "Sitting":
        game, headers = annotated.game(), annotated.headers
        game.notes = None
        seats = headers["bots"].split(",") if "bots" in headers else [PERSON] * game.players
        recording = "playtest" in annotated.tags
        return cls(game, tuple(seats), recording, annotated.title, headers.get("minutes", ""))

    def annotated(self, earlier: AnnotatedGame | None = None) -> AnnotatedGame:
        """The game as a file holds it, with whatever was written on an `earlier` version."""
        game = self.game.copy()
        game.notes = earlier
        annotated = AnnotatedGame(game)
        annotated.title = annotated.title or self.title or self.usual_title
        annotated.tags = (*annotated.tags, "playtest" if self.recording else "played")
        if set(self.seats) != {PERSON}:
            annotated.headers["bots"] = ", ".join(self.seats)
        if self.minutes:
            annotated.headers["minutes"] = self.minutes
        return annotated

    @property
    def usual_title(self) -> str:
        solo = ["the solo opponent"] if self.game.rules.solo else []
        return (" v " if self.game.players < 3 else ", ").join([*self.game.names, *solo])[:120]

    @property
    def bot_to_move(self) -> str | None:
        player = self.seats[self.game.seat]
        return None if self.game.over or player == PERSON else player

    def seen(self) -> Snapshot:
        """The table without the face-down piles of anybody but the person who is looking."""
        game, now = self.game, self.game.snapshot()
        people = [seat for seat, player in enumerate(self.seats) if player == PERSON]
        if self.recording or game.over or game.rules.open_piles or not people:
            return now
        looking = people[0] if len(people) == 1 else None if self.bot_to_move else game.seat
        seats = tuple(
            state if seat == looking else replace(state, done=None, score=None)
            for seat, state in enumerate(now.seats)
        )
        return replace(now, seats=seats)

    def undone(self) -> Game | None:
        """The game before the last thing that a person did, if they have done anything."""
        if self.recording and (unnamed := without_last_name(self.game)):
            return unnamed
        steps = [i for i, p in enumerate(self.game.history) if self.seats[p.seat] == PERSON]
        return self.game.at(steps[-1]) if steps else None


def seats_of(players: Sequence[str]) -> tuple[str, ...]:
    names = (str(player).strip().lower() for player in players)
    return tuple(name if name == PERSON else spec_named(name).name for name in names)
