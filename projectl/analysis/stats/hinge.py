"""Where a curve that is flat, and then rises in a straight line, passes zero."""

import numpy as np

from projectl.analysis.stats.intervals import Z

_REACH = 4  # how far past the points the zero is looked for
_STEP = 0.02


def hinge_zero(
    xs: np.ndarray, ys: np.ndarray, errors: np.ndarray, slopes: np.ndarray
) -> tuple[float, float | None, float | None]:
    """The zero and its 95% profile interval. An end is None if the points do not bound it.

    The model is `max(floor, slope * (x - zero))`, with one of `slopes` and a floor of at most 0.
    """
    zeros = np.arange(xs.min() - _REACH, xs.max() + _REACH, _STEP)
    floors = np.linspace(min(ys.min() - 2 * errors.max(), 0), 0, 15)
    lines = slopes[:, None] * (xs - zeros[:, None, None])  # [zero, slope, point]
    fitted = np.maximum(lines[:, :, None], floors[:, None])
    misfit = (((fitted - ys) / errors) ** 2).sum(axis=-1).min(axis=(1, 2))
    # Points that lie off every such curve are less sure than their errors say.
    scale = max(misfit.min() / max(len(xs) - 2, 1), 1)
    likely = zeros[misfit <= misfit.min() + Z**2 * scale]
    best = float(np.median(zeros[misfit <= misfit.min() + 1e-3]))
    low = float(likely[0]) if likely[0] > zeros[0] else None
    return best, low, float(likely[-1]) if likely[-1] < zeros[-1] else None
