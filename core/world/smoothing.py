"""Smooths and resamples tracks that have a value for each frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import Floats, Ints, interpolated

WIDTHS = 3  # of the bell curve, each way


def smoothed(values: Floats, frames: float) -> Floats:
    """Blurred along the first axis. It looks ahead as well as back, so it never lags."""
    reach = min(int(WIDTHS * frames), len(values) - 1)
    if reach < 1:
        return values
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    columns = values.reshape(len(values), -1)
    # Mirrored through the end points, so that a steady movement stays steady up to the ends.
    padded = np.pad(columns, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    blurred = [np.convolve(column, bell / bell.sum(), mode="valid") for column in padded.T]
    return np.column_stack(blurred).reshape(values.shape)


def dilated(values: Floats, frames: int) -> Floats:
    """The most within so many frames either way."""
    padded = np.pad(values, [(frames, frames)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    return np.asarray(sliding_window_view(padded, 2 * frames + 1, axis=0).max(axis=-1))


def resampled(values: Floats, given: Floats, wanted: Floats) -> Floats:
    """Interpolated along the first axis, and held beyond its ends."""
    between = interpolated(values.reshape(len(values), -1), given, wanted)
    return between.reshape(len(wanted), *values.shape[1:])


def at_frames(track: Floats, frames: Ints | Floats) -> Floats:
    """From a track with a value for every frame, at frames that need not be whole."""
    before = np.clip(np.asarray(frames).astype(int), 0, len(track) - 2)
    share = (frames - before).reshape(-1, *[1] * (track.ndim - 1))
    return track[before] + (track[before + 1] - track[before]) * share


def eased_clock(count: int, ramp: float) -> Floats:
    """Times for so many frames, which start and end at rest and keep true in between."""
    frames = np.arange(count, dtype=float)
    ramp = min(ramp, (count - 1) / 2)
    if ramp <= 0:
        return frames
    early, late = np.maximum(ramp - frames, 0), np.maximum(ramp - frames[::-1], 0)
    return frames + (early**2 - late**2) / (2 * ramp)
