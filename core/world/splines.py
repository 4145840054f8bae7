"""Smooth curves through tables of keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Floats


def through(times: Sequence[float], values: Any, at: Floats) -> Floats:
    """Sample a curve that eases in and out and never overshoots, like Auto Clamped handles.

    `values` has a row for each time. Before the first time and after the last, the curve holds.
    """
    knots = np.asarray(times, float)
    rows = np.asarray(values, float).reshape(len(knots), -1)
    spans = np.diff(knots)[:, None]
    chords = np.diff(rows, axis=0) / spans
    before, after = chords[:-1], chords[1:]
    slopes = np.zeros_like(rows)
    np.divide(2 * before * after, before + after, out=slopes[1:-1], where=before * after > 0)

    at = np.clip(at, knots[0], knots[-1])
    left = np.minimum(np.searchsorted(knots, at, side="right") - 1, len(knots) - 2)
    span = spans[left]
    progress = (at - knots[left])[:, None] / span
    return hermite(
        rows[left], slopes[left] * span, rows[left + 1], slopes[left + 1] * span, progress
    )


def hermite(start: Any, start_slope: Any, end: Any, end_slope: Any, progress: Floats) -> Floats:
    """The cubic with the given ends and slopes, as progress goes from 0 to 1."""
    eased = progress**2 * (3 - 2 * progress)
    lean = start_slope * (1 - progress) - end_slope * progress
    return start + (end - start) * eased + lean * progress * (1 - progress)
