"""Two armies meet on a hillside. The larger loses, leaves its fallen, and routs."""

import math
from typing import Any

from ..addon.models.arms import add_props
from ..addon.models.model import Model, about, spread
from .kit import town
from .kit.company import Agent
from .kit.filming import Shoot, frames
from .kit.layout import Layout

FIELD, CELLS = 80.0, 40
RED, BLUE = (0.5, 0.02, 0.02), (0.03, 0.1, 0.5)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=24)
    shoot.daylight(towards=(0.5, 0.4, -0.7), sun=3.5, sky=0.9)
    shoot.camera(at=(6, -19, 7), looking_at=(0.5, -1.5, 0.4), lens=30)
    Layout(scene, "Field").put(_downs())
    armies = Layout(scene, "Armies")
    red = _army(armies, "Reds", -11, 48, RED)
    blue = _army(armies, "Blues", 11, 60, BLUE)
    add_props(red, "SWORD", "SHIELD")
    add_props(blue, "SPEAR", "SHIELD")
    Agent(red).then("FIGHT", blue, outcome="WINS", decided_frame=frames(18), losers_fall=35)
    Agent(red).then("ACT", action="CHEER", duration=frames(3))
    Agent(blue).then("FIGHT", red)


def _army(armies: Layout, name: str, x: float, count: int, colour: tuple[float, ...]) -> Any:
    army = town.area(armies, name, "CROWD", about(2, x), about(2), _height(x, 0))
    settings = army.offbook
    settings.count, settings.formation, settings.files, settings.in_step = count, "GRID", 12, True
    settings.formation_spacing, settings.use_team_colour, settings.team_colour = 1.25, True, colour
    return army


def _height(x: float, y: float) -> float:
    return 0.9 * math.sin(x / 9) + 0.5 * math.sin(y / 5 + 1)


def _downs() -> Any:
    model, across = Model("Downs"), spread(*about(FIELD), CELLS + 1)
    points = [(x, y, _height(x, y)) for x in across for y in across]
    firsts = (i * (CELLS + 1) + j for i in range(CELLS) for j in range(CELLS))
    model.faces("Lawn", points, [(k, k + CELLS + 1, k + CELLS + 2, k + 1) for k in firsts], True)
    return model.mesh()
