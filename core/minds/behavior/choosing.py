"""Which action each creature takes, given the scores."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask

SAME_SCORE = 1e-9  # sums of decimals that are equal on paper may differ by this much


def scores_of(held: Mask, weights: Floats) -> Floats:
    """By creature and action: the sum of the weights of the percepts that hold."""
    return held.astype(float) @ weights


def highest(scores: Floats, current: Ints, spent: Mask) -> Ints:
    """A tie keeps the current action, unless it is spent; otherwise the leftmost wins.

    With no current action, `current` is negative.
    """
    tied = scores >= scores.max(axis=1, keepdims=True) - SAME_SCORE
    is_current = np.arange(scores.shape[1]) == current[:, None]
    preference = np.where(is_current, np.where(spent, 1, 3)[:, None], 2)
    return (tied * preference).argmax(axis=1)


def in_proportion(scores: Floats, chances: Floats, otherwise: Ints) -> Ints:
    """Only scores above zero can be drawn."""
    running = np.cumsum(np.where(scores > SAME_SCORE, scores, 0), axis=1)
    drawn = (running > (chances * running[:, -1])[:, None]).argmax(axis=1)
    return np.where(running[:, -1] > 0, drawn, otherwise)
