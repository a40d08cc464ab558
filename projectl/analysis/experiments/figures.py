"""Figures in words, the same in the terminal, the dashboard and notebooks."""


def figure_text(value: float | None, share: bool, signed: bool = False) -> str:
    """`54.1%` or `11.32`; a signed share is in percentage points, as in `+1.3`."""
    if value is None:
        return "–"
    digits = 1 if share else 2
    number = round(value * 100 if share else value, digits) + 0.0  # never "−0.0"
    text = f"{number:{'+' * signed}.{digits}f}".replace("-", "−")
    return text + "%" * (share and not signed)


def range_text(low: float | None, high: float | None, share: bool, signed: bool = False) -> str:
    if low is None or high is None:
        return "too few games for an interval"
    return f"{figure_text(low, share, signed)} to {figure_text(high, share, signed)}"
