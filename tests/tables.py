"""Games to draw and step through."""

from projectl import Game, Rules, bot
from projectl.game import AnnotatedGame

SCRIPT = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"

# Seven moves in two rounds. Ada completes W9 with the second, and Ben W23 with the sixth.
SHORT = """
rules: revised
players: Ada, Ben
white: W9 W12 W23 W20 W5 W6 W7 W8
black: B4 B11 B3 B17 B1

take W9
place W9 2 c3 c4
gain 1
take W23
take B4
place W23 2 c3 c4
exchange 2 3L
"""

VARIANTS = {
    "four": (4, {}),
    "solo": (1, {"solo": "normal"}),
    "line_clear": (6, {"line_clear": True, "phoenix": True}),
    "endless_white": (5, {"endless_white": True}),
    "ghost": (2, {"ghost": True, "ambassador": True}),
    "finesse": (3, {"finesse": True, "finesse_pack": True}),
    "finesse_solo": (1, {"solo": "hard", "finesse": True, "ghost": True}),
    "everything": (6, {"line_clear": True, "ghost": True, "ambassador": True, "finesse": True}),
}


def short_game(text=SHORT):
    return AnnotatedGame.from_text(text)


def variant_game(name, seed=1):
    players, switches = VARIANTS[name]
    game, player = Game(players, Rules.preset("revised", **switches), seed=seed), bot("quick", seed)
    while not game.over:
        game.play(player.choose(game))
    return game
