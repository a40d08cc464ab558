"""Computer players. They see only what a player may see."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.bots.judge import best_lines, win_chances
    from projectl.bots.minds import FINGERPRINT as FINGERPRINT
    from projectl.bots.names import ACTIONS, NAMES, STYLES
    from projectl.bots.player import Bot, BotError, bot

__all__ = ["ACTIONS", "NAMES", "STYLES", "Bot", "BotError", "best_lines", "bot", "win_chances"]

__getattr__ = exports(
    __name__,
    {
        **dict.fromkeys(["ACTIONS", "NAMES", "STYLES"], "names"),
        **dict.fromkeys(["Bot", "BotError", "bot"], "player"),
        **dict.fromkeys(["best_lines", "win_chances"], "judge"),
        "FINGERPRINT": "minds",
    },
)
