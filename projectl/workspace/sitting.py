"""A game under way, and who plays each seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from projectl.bots.spec import spec_named
from projectl.game.annotated import AnnotatedGame
from projectl.game.corrections import Recorded, Recording
from projectl.game.game import Game
from projectl.game.snapshot import Snapshot
from projectl.game.unnamed_cards import without_last_name
from projectl.model.errors import ProjectLError

PERSON = "person"
WAITING = "waiting"  # headers that hold the later moves of a recording that is being corrected
MOVES_PER_HEADER = 20


@dataclass
class Sitting:
    """While `recording`, people play at a real table, so cards are named as they turn up."""

    game: Game
    seats: tuple[str, ...]  # PERSON or the name of a built-in bot
    recording: bool = False
    title: str = ""
    minutes: str = ""
    waiting: tuple[Recorded, ...] = ()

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
        lists = (text for name, text in headers.items() if name.startswith(WAITING))
        waiting = tuple(Recorded.parse(part) for text in lists for part in text.split(";"))
        minutes = headers.get("minutes", "")
        return cls(game, tuple(seats), recording, annotated.title, minutes, waiting)

    @property
    def record(self) -> Recording:
        return Recording(self.game, self.waiting)

    @property
    def finished(self) -> bool:
        return self.game.over and not self.waiting

    def with_record(self, record: Recording) -> "Sitting":
        return replace(self, game=record.game, waiting=record.waiting)

    def annotated(self) -> AnnotatedGame:
        """The game as a file holds it."""
        game = self.game.copy()
        game.notes = None
        annotated = AnnotatedGame(game)
        annotated.title = self.title or self.usual_title
        annotated.tags = ("playtest" if self.recording else "played",)
        if set(self.seats) != {PERSON}:
            annotated.headers["bots"] = ", ".join(self.seats)
        if self.minutes:
            annotated.headers["minutes"] = self.minutes
        for part, first in enumerate(range(0, len(self.waiting), MOVES_PER_HEADER), start=1):
            moves = self.waiting[first : first + MOVES_PER_HEADER]
            annotated.headers[f"{WAITING} {part}"] = "; ".join(map(str, moves))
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
        if self.waiting:
            return None
        if self.recording and (unnamed := without_last_name(self.game)):
            return unnamed
        steps = [i for i, p in enumerate(self.game.history) if self.seats[p.seat] == PERSON]
        return self.game.at(steps[-1]) if steps else None


def seats_of(players: Sequence[str]) -> tuple[str, ...]:
    names = (str(player).strip().lower() for player in players)
    return tuple(name if name == PERSON else spec_named(name).name for name in names)
