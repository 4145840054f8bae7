"""A merman makes a break for a great rock, and slips through a crack that the shark cannot pass."""

from typing import Any

from .kit import wilds
from .kit.layout import Layout
from .undersea import dive, swimmer

ROCKS = ((-8, -13, 1.8), (1, -9, 2.0), (-6, -4, 1.7), (8, -2, 1.9), (12, -12, 1.6), (-12, 17, 1.8))
CRACK = (0.0, 8.0)
LENGTH, DEPTH, CRACK_WIDTH = 22.0, 4.0, 1.05


def build(scene: Any) -> None:
    company, water = dive(scene, ROCKS, seconds=18)
    great_rock = Layout(scene, "Great Rock").put(
        wilds.split_rock(LENGTH, DEPTH, CRACK_WIDTH), CRACK
    )
    wilds.plan_by(swimmer(company, water, "Shark", (-15, -19), 110), "hunt", Prey="merman")
    duffy = swimmer(company, water, "Duffy", (-2, -13), 150)
    wilds.plan_by(duffy, "evade", Threat="shark", Cover="rock", refuge=great_rock)
