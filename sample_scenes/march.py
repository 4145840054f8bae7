"""A company marches in step, wheels, narrows for a gate, forms again, and then makes a wedge."""

from typing import Any

from ..addon.models.arms import add_props
from ..addon.models.model import Model, about
from .kit import town, wilds
from .kit.company import Agent, Company
from .kit.events import add_event
from .kit.filming import Shoot, frames
from .kit.layout import Layout

GATE, WALL_HEIGHT, TOWER = 3.0, 3.2, 3.0
TUNIC = (0.45, 0.03, 0.02)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=48)
    shoot.daylight(towards=(0.5, 0.4, -0.7), sun=3.5, sky=0.9)
    shoot.camera(at=(9, -26, 15), looking_at=(-4, -4, 0), lens=32)
    fort = Layout(scene, "Fort")
    fort.put(wilds.ground("Field", "Lawn", about(90), about(120)))
    fort.put(_walls())
    road = Company(scene).path("Road", [(-17, -13), (-8, -13), (0, -7), (0, 0), (0, 8), (0, 15)])
    company = town.area(Layout(scene, "Army"), "Company", "CROWD", about(2, -14), about(2, -13))
    settings = company.offbook
    settings.count, settings.formation, settings.files, settings.in_step = 36, "GRID", 6, True
    settings.use_team_colour, settings.team_colour = True, TUNIC
    add_props(company, "SPEAR", "SHIELD")
    Agent(company).then("FOLLOW_PATH", road)
    add_event(scene, "Form Wedge", frames(36)).then("FORM", formation="WEDGE")


def _walls() -> Any:
    model = Model("Walls")
    for side in (-1, 1):
        jamb, far = side * GATE / 2, side * 45
        model.box("Travertine", (min(jamb, far), max(jamb, far)), about(1), (0, WALL_HEIGHT - 1))
        model.box("Paving", about(TOWER, side * (GATE + TOWER) / 2), about(2), (0, WALL_HEIGHT))
    return model.mesh()
