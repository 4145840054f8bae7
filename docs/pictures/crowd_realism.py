"""Runs benchmarks/crowd_realism.py and plots it. It needs bpy and matplotlib."""

import runpy
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import EllipseCollection

ROOT = Path(__file__).parents[2]
COLOURS = np.array(["#d9731a", "#2a6fb0"])
WALL_HEIGHT = 0.5


def from_above(axes: Any, run: Any, second: int, trail: int, title: str, box: Any) -> None:
    now, bodies = 24 * second, run.view.bodies
    for triangle in run.view.stage.scenery.triangles:
        if triangle[:, 2].min() > WALL_HEIGHT:
            axes.fill(*triangle[:, :2].T, color="0.6")
    here = run.present[now]
    x, y, _ = run.position[now - 24 * trail : now + 1, here].T
    axes.plot(x.T, y.T, color="0.3", linewidth=0.3, zorder=1)
    size, look = 2 * bodies.radius[here], {"facecolors": COLOURS[bodies.crowd[here]], "zorder": 2}
    where = {"offsets": run.position[now, here, :2], "offset_transform": axes.transData}
    axes.add_collection(EllipseCollection(size, size, 0, units="xy", **where, **look))
    axes.set(title=title, xlim=box[:2], ylim=box[2:], aspect="equal")


def main() -> None:
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "crowd_realism.py"))
    results = benchmark["main"]()
    layout = [["speed", "hall"], ["bend", "choice"], ["lanes", "lanes"]]
    figure, axes = plt.subplot_mosaic(
        layout, figsize=(10, 9.5), height_ratios=(3, 3.6, 1.9), layout="constrained"
    )
    density = np.linspace(0.4, 3.4, 60)
    curve = benchmark["checks"].weidmann(density)
    axes["speed"].fill_between(density, curve - 0.2, curve + 0.2, color="0.9", label="± 0.2 m/s")
    axes["speed"].plot(density, curve, color="0.3", label="Weidmann")
    axes["speed"].plot(results["density"], results["speed"], "o", c=COLOURS[0], label="Offbook")
    axes["speed"].set(title="Speed against density", xlabel="people a square metre", ylabel="m/s")
    for (doors, inside), colour in zip(results["emptying"].items(), COLOURS, strict=True):
        axes["hall"].plot(np.arange(len(inside)) / 24, inside, c=colour, label=f"{doors} doors")
    axes["hall"].set(title="RiMEA 9: a hall empties", xlabel="seconds", ylabel="people left")
    for name in ("speed", "hall"):
        axes[name].legend(frameon=False)
    from_above(axes["bend"], results["bend"], 35, 5, "A wide stream at a corner", (-12, 7, -7, 8))
    from_above(axes["choice"], results["choice"], 150, 2, "RiMEA 11: two doors", (8, 31, 6, 24))
    from_above(axes["lanes"], results["lanes"], 20, 1, "Lanes after 20 s", (10, 50, -0.5, 6.5))
    figure.savefig(ROOT / "docs" / "images" / "crowd-realism.jpg", dpi=100)


if __name__ == "__main__":
    main()
