"""The result of a calibration, and what it means in words."""

from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

import polars as pl

from projectl.bots import bot
from projectl.model.storage import check_format
from projectl.text.numbers import estimate, number
from projectl.text.shown import Shown
from projectl.text.words import count, listed, plural

FORMAT = 1
WIDEST_SETTLED = 0.5  # of a dial's interval
FEWEST_GAMES = {True: 10, False: 30}  # with moves, and with scores alone


@dataclass(frozen=True, repr=False)
class Calibration(Shown):
    """`bot` is the fitted bot's name, which works wherever a bot's name does.

    `dials` has each dial's `value`, with a 95% interval from `low` to `high`. `traits` has, for
    each figure and player count, the `people`'s mean with its interval, beside the means of the
    `fitted` bot and the `usual` one. `fits` is False if no setting plays as the people did.
    """

    bot: str
    games: int
    from_moves: bool
    fits: bool
    dials: pl.DataFrame
    traits: pl.DataFrame

    @property
    def enough(self) -> bool:
        """Whether there were games enough for the bot to be more than a guess."""
        return self.games >= FEWEST_GAMES[self.from_moves]

    @property
    def headline(self) -> str:
        games = count(self.games, "recorded game" if self.from_moves else "game")
        return f"The casual bot, fitted to {'the scores of ' * (not self.from_moves)}{games}."

    @property
    def warnings(self) -> list[str]:
        found = []
        if not self.enough:
            found.append(
                f"That is too few games to rely on. Bring at least {FEWEST_GAMES[True]} recorded "
                f"games, or the scores of {FEWEST_GAMES[False]}."
            )
        if not self.fits:
            missed = self.traits.filter(~pl.col("fitted").is_between("low", "high"))
            labels = listed(missed["label"].unique(maintain_order=True).str.to_lowercase()[:4])
            found.append(
                "No setting of the dials plays quite as these people did, so this is only the "
                f"nearest{f'. It differs in: {labels}' * bool(labels)}. "
                "Check that the run has the rules that they played."
            )
        wide = self.dials.filter(pl.col("high") - pl.col("low") > WIDEST_SETTLED)["dial"]
        if len(wide):
            more = "More games" if self.from_moves else "Recorded moves"
            found.append(
                f"These games leave the {plural(len(wide), 'dial')} {listed(wide)} open. "
                f"{more} would say more."
            )
        return found

    def save(self, path: str | PathLike[str]) -> None:
        """Write the bot as a `.bot` file."""
        notes = {"calibration": " ".join([self.headline, *self.warnings])}
        bot(self.bot).save(path, notes=notes)

    def dial_table(self) -> pl.DataFrame:
        """The dials as text to show."""
        return pl.DataFrame(
            {
                "Dial": dial,
                "Fitted (95% interval)": estimate(value, low, high, ".2f"),
                "Meaning": meaning,
            }
            for dial, meaning, value, low, high in self.dials.iter_rows()
        )

    def trait_table(self) -> pl.DataFrame:
        """People and the bots side by side, as text to show."""
        return pl.DataFrame(
            {
                "Measure": row["label"],
                "Players": str(row["players"]),
                "Games": f"{row['games']:,}",
                "People (95% interval)": estimate(row["people"], row["low"], row["high"], ".2f"),
                "Fitted bot": number(row["fitted"], ".2f"),
                "casual": number(row["usual"], ".2f"),
            }
            for row in self.traits.to_dicts()
        )

    def plot(self) -> Any:
        """People and the bots side by side, a panel for each measure."""
        from projectl.plots.people import plot_traits

        return plot_traits(self.traits, self.games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **{field.name: getattr(self, field.name) for field in fields(self)},
            "enough": self.enough,
            "warnings": self.warnings,
            "dials": self.dials.to_dicts(),
            "traits": self.traits.to_dicts(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Calibration":
        check_format("The calibration", stored.get("format"), FORMAT)
        tables: dict[str, Any] = {name: pl.DataFrame(stored[name]) for name in ("dials", "traits")}
        return cls(**{field.name: stored[field.name] for field in fields(cls)} | tables)

    def __repr__(self) -> str:
        dials = (f"  {dial}: {value}" for dial, value, _ in self.dial_table().iter_rows())
        return "\n".join([self.headline, *dials, *self.warnings])
