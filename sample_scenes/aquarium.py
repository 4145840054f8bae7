"""Three hundred fish school among rocks, and part round the shark that hunts them."""

from typing import Any

from ..addon.models.model import box
from ..addon.presets import table_from_preset
from .kit import reef
from .kit.company import Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

ACROSS, DEEP, HEIGHT = (-8.0, 8.0), (-3.5, 3.5), 5.5
WATER_LEVEL = 5.2
FISH = 300


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=20)
    shoot.daylight(towards=(0.25, 0.45, -1), sun=4.5, sky=0.7)
    shoot.camera(at=(-0.6, -17.5, 3.0), looking_at=(-0.1, 0, 2.5), lens=32)
    _lay_out(Layout(scene, "Set"), Layout(scene, "Dressing", role="IGNORE"))
    _stock(scene)
    scene.offbook.pre_roll = frames(2)


def _lay_out(solid: Layout, semantics: Layout) -> None:
    """Fish swim through the kelp, and the water's own box keeps them off the glass."""
    semantics.put(reef.tank(ACROSS, DEEP, HEIGHT))
    semantics.put(reef.glass(ACROSS, DEEP, HEIGHT))
    solid.put(reef.arch(span=3.8, height=2.5, thickness=0.9), (3.6, 1.0), turn=-20)
    rocks = {
        (-6.0, 2.2): (3.2, 2.2, 4.2),
        (-3.9, 2.5): (2.2, 1.6, 2.4),
        (-4.6, -1.9): (1.7, 1.3, 1.3),
        (-0.6, 1.9): (1.5, 1.3, 1.5),
        (6.7, -1.6): (1.6, 1.6, 1.6),
    }
    for seed, (at, size) in enumerate(rocks.items()):
        solid.put(reef.rock(size, seed), at)
    corals = {(-6.3, -1.6): "Red", (-2.7, 0.6): "Ochre", (0.4, -2.2): "Clay", (5.2, -2.3): "Yellow"}
    for seed, (at, paint) in enumerate(corals.items()):
        solid.put(reef.coral(paint, 0.9, seed), at)
    for seed, at in enumerate([(-7.2, 0.3), (-2.2, 2.8), (0.9, 2.9), (6.9, 2.6), (7.2, 0.9)]):
        semantics.put(reef.kelp(3.8, seed), at)


def _stock(scene: Any) -> None:
    boxes = Layout(scene, "Water", role="IGNORE")
    water = boxes.put(box("Water", "Cyan", ACROSS, DEEP, (0, WATER_LEVEL)))
    school = boxes.put(box("Fish", "Cyan", (0.5, 5.5), (-2.8, -0.3), (1.5, 4.2)))
    for helper in (water, school):
        helper.display_type, helper.hide_render = "WIRE", True
    settings = school.offbook
    settings.role, settings.count, settings.locomotion = "CROWD", FISH, {"SWIM"}
    settings.volume, settings.table = water, table_from_preset("schooling fish")

    shark = Company(scene).agent("Shark", (-5.5, -1.0, 2.0), turn=90, kind="SHARK").rig
    shark.offbook.volume, shark.offbook.table = water, table_from_preset("predator")
