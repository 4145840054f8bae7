"""Strobe strips of stick figures: a column for each source of motion, and a row for each move."""

from pathlib import Path

import _gait_measures as measures
import bpy
import numpy as np
from _gait_measures import JOINTS, RATE, Track

WIDTH, HEIGHT, PIXELS_A_METRE = 660, 270, 92
EVERY, FIGURES = 7, 13  # frames apart, and how many
SPREAD = 0.3  # metres by which each figure is moved on from the last, so that slow ones stand apart
LIMBS = (("Thigh", "Shin"), ("Shin", "Foot"), ("Foot", "Toe"), ("Forearm", "Hand"))
COLOURS = {"L": (0.1, 0.35, 0.8), "R": (0.85, 0.3, 0.15), "": (0.2, 0.2, 0.2)}


def save_strips(columns: dict[str, dict[str, list[Track]]], file: Path) -> None:
    kinds = ("start", "stop", "about", "stairs")
    rows = [np.hstack([_strip(k, own[k][0]) for own in columns.values()]) for k in kinds[::-1]]
    pixels = np.vstack(rows)
    image = bpy.data.images.new("Strips", pixels.shape[1], pixels.shape[0])
    image.pixels = np.dstack([pixels, np.ones(pixels.shape[:2])]).ravel()
    image.save(filepath=str(file))


def _strip(kind: str, track: Track) -> np.ndarray:
    speed, height = track.speed, track.pelvis[:, 2]
    going = np.flatnonzero(speed > np.percentile(speed, 90) / 2)
    middle = {
        "start": going[0] + RATE // 3,
        "stop": going[-1] - RATE // 3,
        "about": np.abs(track.heading - track.heading[[0, -1]].mean()).argmin(),
        "stairs": np.argmax(height > height[0] + 0.25),
    }[kind]
    frames = np.clip(middle + EVERY * (np.arange(FIGURES) - FIGURES // 2), 0, len(speed) - 1)
    way = measures.unit((track.pelvis[middle] - track.pelvis[frames[0]]) * (1, 1, 0))
    points = track.points[frames] @ np.array([way, (0, 0, 1)]).T
    if kind == "about":
        points[..., 0] -= points[:, :1, 0] * 0.9
    points[..., 0] += np.arange(FIGURES)[:, None] * SPREAD * (1.5 if kind == "about" else 1)
    points = (points - points.min(axis=(0, 1)) + 0.1) * PIXELS_A_METRE
    pixels = np.ones((HEIGHT, WIDTH, 3))
    for figure in points:
        at = dict(zip(JOINTS, figure, strict=True))
        _draw(pixels, (at["Thigh.L"] + at["Thigh.R"]) / 2, at["Head"], COLOURS[""])
        for side in "RL":
            for start, end in LIMBS:
                _draw(pixels, at[f"{start}.{side}"], at[f"{end}.{side}"], COLOURS[side])
    return pixels


def _draw(pixels: np.ndarray, start: np.ndarray, end: np.ndarray, colour: tuple) -> None:
    x, y = (
        np.clip(np.linspace(start, end, PIXELS_A_METRE), 0, (WIDTH - 2, HEIGHT - 1)).astype(int).T
    )
    pixels[y, x] = pixels[y, x + 1] = colour
