"""Plots, from above, the paths taken in the Great Escape. Needs `bpy` and matplotlib."""

from pathlib import Path

import bpy
import matplotlib.pyplot as plt
from matplotlib.collections import PolyCollection

import offbook
from offbook.addon.scene.read import read_scene
from offbook.core.sim.run import simulate
from offbook.core.world.clock import STEPS_PER_SECOND
from offbook.core.world.work import finish
from offbook.sample_scenes import great_escape

PICTURE = Path(__file__).resolve().parents[1] / "images" / "programs.png"
SECONDS = 11
COLOURS = {"shark": "#d0342c", "merman": "#2f62c9"}


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    great_escape.build(scene)
    scene.frame_end = SECONDS * scene.render.fps
    stage = finish(read_scene(scene)).stage
    take = finish(simulate(stage))

    figure, axes = plt.subplots(figsize=(7, 4.4), layout="tight")
    for target in stage.targets:
        if target.noun in ("rock", "ridge"):
            axes.add_collection(PolyCollection(target.triangles[..., 1::-1], color="#b5a287"))
    for row, character in enumerate(stage.characters):
        x, y = take.position[:, row, :2].T
        colour = COLOURS[character.noun]
        axes.plot(
            y, x, color=colour, marker="o", ms=4, markevery=STEPS_PER_SECOND, label=character.name
        )
    axes.set(xlim=(-22, 20), ylim=(13, -13), aspect=1, xticks=[], yticks=[])
    axes.legend(title="A dot every second", loc="lower right")
    figure.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
