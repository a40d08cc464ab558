"""The colours of the table, and of the figures that stand beside it."""

INK = "#1c2430"
MUTED = "#5d6878"
ACCENT = "#0b63a8"
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
SEAT_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")

# Spread in lightness as well as in hue, so that they also differ for colour-blind people.
PIECE_COLOURS = {
    "1": "#ffda2e",
    "2": "#2ca063",
    "3I": "#3163f6",
    "3L": "#ed8123",
    "4I": "#631f8d",
    "4O": "#b6360b",
    "4L": "#60c9ff",
    "4S": "#aff59e",
    "4T": "#d371be",
    "5P": "#591d08",
    "5U": "#5e5f7a",
    "5L": "#106446",
}

TABLE = "#e4e9ef"
PANEL = "#f6f8fa"
LINE = "#c5ccd6"
WHITE = "#ffffff"
LAST_MOVE = "#ffb81f"
GHOST = "#007a55"
MISFIT = "#d62718"
HIGHLIGHT = "#c4209a"
CAUTION = "#7d5200"
CAUTION_SOFT = "#fdeab8"
LABEL_COLOURS = {"inaccuracy": "#64748b", "mistake": "#a85800", "blunder": "#a3122a"}


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]
