"""Figures, intervals and durations, the same in the terminal, the dashboard and notebooks.

A `style` is a format specification, such as `.1%`, `+.2f` or `,d`.
"""

MISSING = "–"


def number(value: float | None, style: str = ",g") -> str:
    """With a real minus sign, and none for a zero. A signed share is in percentage points."""
    if value is None:
        return MISSING
    text = format(value, style)
    if text.startswith("-") and not any(digit in text for digit in "123456789"):
        text = format(0, style)
    return (text.removesuffix("%") if style.startswith("+") else text).replace("-", "−")


def interval(low: float | None, high: float | None, style: str = ".1%") -> str:
    """`53.8–54.4`, or `−0.2 to +1.4` where a dash could be misread. Empty without both ends."""
    if low is None or high is None:
        return ""
    ends = [number(end, style).removesuffix("%") for end in (low, high)]
    return (" to " if ends[0][0] in "+−" else "–").join(ends)


def estimate(
    value: float | None, low: float | None, high: float | None, style: str = ".1%", unit: str = ""
) -> str:
    """`54.1% (53.8–54.4)` or `11.2 rounds (11.1–11.3)`."""
    span = interval(low, high, style)
    return " ".join(filter(None, [number(value, style), unit, span and f"({span})"]))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"
