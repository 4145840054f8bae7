"""A shark hunts a merman, who is slower, and who has only the rocks and his wits."""

from typing import Any

from .kit import wilds
from .kit.company import Agent, Company
from .kit.filming import Shoot

WIDTH = 44.0
SWIMMING_HEIGHTS = {"SHARK": 2.0, "MERMAN": 1.1}  # of the rigs, which puts their bodies level
ROCKS = (
    (-2, 1, 2.0),
    (5, 6, 1.6),
    (6, -3, 2.2),
    (-1, -8, 1.7),
    (-9, -3, 2.1),
    (-7, 7, 1.8),
    (0, 12, 2.2),
    (13, 2, 1.8),
    (8, -12, 1.9),
    (-10, -12, 2.0),
    (11, 12, 2.0),
    (-15, 4, 1.6),
)


def build(scene: Any) -> None:
    company, water = dive(scene, ROCKS)
    wilds.plan_by(swimmer(company, water, "Shark", (16, -7), -90), "hunt", Prey="merman")
    duffy = swimmer(company, water, "Duffy", (4, -8), -135)
    wilds.plan_by(duffy, "evade", Threat="shark", Cover="rock")


def dive(scene: Any, rocks: Any, seconds: float = 45) -> tuple[Company, Any]:
    """The set that the undersea samples share. Returns its company and its water."""
    shoot = Shoot(scene, seconds)
    shoot.daylight(towards=(0.3, 0.4, -1), sun=4.0, sky=0.9)
    scene.offbook.use_director = True
    shoot.camera(at=(4, -38, 34), looking_at=(0, -1, 0), lens=30)
    water = wilds.sea(scene, WIDTH)
    wilds.reef(scene, rocks)
    return Company(scene), water


def swimmer(
    company: Company,
    water: Any,
    name: str,
    at: tuple[float, float],
    turn: float,
    variant: int = 0,
) -> Agent:
    """The shark, or else a merman."""
    kind = "SHARK" if name == "Shark" else "MERMAN"
    agent = company.agent(name, (*at, SWIMMING_HEIGHTS[kind]), turn, kind, variant)
    agent.rig.offbook.noun, agent.rig.offbook.volume = kind.lower(), water
    return agent
