"""Noticing designs whose games do not end."""

WORTH_A_WARNING = 0.01
_NEARLY_ALL = 0.95
_ENOUGH_GAMES = 100


def never_ends(share_cut_short: float, games: int) -> bool:
    """Whether more games would only waste time: each of these runs to the round limit."""
    return games >= _ENOUGH_GAMES and share_cut_short >= _NEARLY_ALL


def ending_warning(name: str, share_cut_short: float, games: int, round_limit: int) -> str:
    if share_cut_short < WORTH_A_WARNING:
        return ""
    count = f"{round(share_cut_short * games):,} of {games:,}"
    fate = f"{count} were cut short at the limit of {round_limit} rounds"
    if share_cut_short < _NEARLY_ALL:
        return f"Some games of {name} do not end: {fate}. They count as they stood."
    return f"Games of {name} cannot end with these bots: {fate}. Its other figures mean little."
