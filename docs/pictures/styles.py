"""Plots every style's test scene on one sheet: docs/images/styles.png. Needs matplotlib."""

import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import PolyCollection
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT.parent), str(ROOT / "tests"), str(ROOT / "tests" / "styles")]

from style_scenes import SCENES, scene_of  # noqa: E402

FROM_THE_SIDE = {"take off", "land", "glide", "hop"}
AGENT, TARGET, WALL, PLACE = "#1f6fb2", "#e07b1a", "#9a9a9a", "#fbe3c8"
COLUMNS, ROWS = 6, 6
STEPS_A_DOT = 24
LEAST_SPAN = 1.5  # metres


def plot(axes: Any, style: str) -> None:
    stage, take = scene_of(style)
    plane = [0, 2] if style in FROM_THE_SIDE else [0, 1]
    walls = stage.scenery.triangles[stage.scenery.part_of > 0]
    axes.add_collection(PolyCollection(walls[..., plane], color=WALL, linewidth=0.3))
    for target in stage.targets:
        axes.add_collection(
            PolyCollection(target.triangles[..., plane], color=PLACE, linewidth=0.3)
        )
        axes.plot(*target.line[:, plane].T, color=TARGET, linewidth=2.5, alpha=0.5)
        if target.shape.name == "POINT":
            axes.plot(*target.position[plane], "x", color=TARGET)
    many = len(stage.characters) > 10
    for row, character in enumerate(stage.characters):
        path, color = take.position[:, row][:, plane], TARGET if character.track else AGENT
        axes.plot(*path.T, color=color, linewidth=0.3 if many else 1, alpha=0.4 if many else 1)
        if not many:
            axes.plot(*path[::STEPS_A_DOT].T, ".", color=color, markersize=3)
        nose = 0 if style in FROM_THE_SIDE else np.degrees(take.heading[-1, row])
        axes.plot(*path[-1], marker=(3, 0, nose - 90), color=color, markersize=3 if many else 7)
    axes.update_datalim(take.position[0, 0, plane] + np.array([[-1, -1], [1, 1]]) * LEAST_SPAN / 2)
    if style in FROM_THE_SIDE:
        axes.axhline(0, color=WALL, zorder=0)
    axes.set_title(style + (" (side)" if style in FROM_THE_SIDE else ""), fontsize=9, pad=3)
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", "datalim")
    axes.margins(0.08)


def main() -> None:
    figure, sheet = plt.subplots(ROWS, COLUMNS, figsize=(13, 11.5), layout="constrained")
    for axes, style in zip(sheet.flat, SCENES, strict=False):
        plot(axes, style)
    for axes in sheet.flat[len(SCENES) :]:
        axes.remove()
    path = ROOT / "docs" / "images" / "styles.png"
    figure.savefig(path, dpi=110)
    Image.open(path).convert("RGB").quantize(48).save(path, optimize=True)


if __name__ == "__main__":
    main()
