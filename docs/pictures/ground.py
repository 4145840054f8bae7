"""Plots a crowd that waits at a crossing and then crosses. It needs matplotlib, and no Blender."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "tests"), str(ROOT / "tests" / "crowd_solver")]

from solver_staging import crowd, go_to, patch, place, play, slab, stage_of  # noqa: E402

from offbook.core.world.ground import Going, Zone  # noqa: E402

SECONDS, GREEN_AT = 21, 15
SHOWN = {14: "Forbidden: they wait", 21: "Keyed to Ordinary: they cross"}


def main() -> None:
    now = np.arange(24 * SECONDS + 1) / 24
    road = Zone("Road", patch(-12, -3, 12, 3), np.full(len(now), Going.FORBIDDEN))
    light = np.where(now < GREEN_AT, Going.FORBIDDEN, Going.ORDINARY)
    crossing = Zone("Crossing", patch(1, -3.2, 6, 3.2), light)
    crowds = [
        crowd(22, (-12, -7, -2, -3.5), go_to(0)),
        crowd(22, (-12, 3.5, -2, 7), go_to(1), identity=2),
    ]
    ends = [place((-12, 3.5, -6, 7)), place((-12, -7, -6, -3.5))]
    run = play(stage_of([slab(-12, -7, 12, 7)], crowds, ends, SECONDS, ground=(road, crossing)))
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.4), layout="constrained")
    colours = np.array(["#d9731a", "#2a6fb0"])[run.view.bodies.crowd]
    for axes, (second, title) in zip(panels, SHOWN.items(), strict=True):
        for zone, shade in ((road, "0.75"), (crossing, "0.92")):
            for triangle in zone.triangles:
                axes.fill(*triangle[:, :2].T, color=shade)
        x, y, _ = np.moveaxis(run.position[: 24 * second], 2, 0)
        axes.plot(x, y, color="0.3", linewidth=0.25)
        axes.scatter(x[-1], y[-1], s=32, c=colours, zorder=3)
        axes.set(title=title, xlim=(-12, 10), ylim=(-7, 7), aspect="equal", xticks=[], yticks=[])
    figure.savefig(ROOT / "docs" / "images" / "ground.jpg", dpi=100)


if __name__ == "__main__":
    main()
