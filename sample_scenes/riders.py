"""One rider mounts and canters round a field, another follows her, and cavalry goes by."""

from typing import Any

from ..addon.models.arms import add_props
from ..addon.models.model import Model, about, spread
from .kit import plants, town, wilds
from .kit.company import Agent, Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

CANTER, TROT = 5.5, 2.6
COAT = (0.03, 0.08, 0.4)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=26)
    shoot.daylight(towards=(0.5, 0.5, -0.7), sun=3.8, sky=0.9)
    shoot.camera(at=(1, -15, 3.6), looking_at=(0, 4, 1.2), lens=28)
    Layout(scene, "Field").put(wilds.ground("Field", "Lawn", about(160), about(140)))
    things = Layout(scene, "Things", role="OBSTACLE")
    things.put(_fence(44), (0, 13))
    things.put_each(plants.tree(), (0, 3), (-17, 26), (-6, 29), (9, 27), (21, 25))

    company = Company(scene)
    bay = company.agent("Bay", (-3, -5), 90, "HORSE")
    mia = company.agent("Mia", (-5.5, -2.5), 60, variant=1).then("RIDE", bay)
    circuit = company.path(
        "Circuit", [(0, -5), (9, -2), (9, 7), (0, 10), (-9, 7), (-9, -2), (-2, -5), (3, -5)]
    )
    mia.then("FOLLOW_PATH", circuit, speed=CANTER).then("DISMOUNT")
    mia.then("GO_TO", company.mark("Gate", (5.5, -3)))
    grey = company.agent("Grey", (-10, -6), 90, "HORSE", variant=1)
    tom = company.agent("Tom", (-10, -6), 90, variant=2).then("RIDE", grey)
    tom.then("FOLLOW", bay, start_frame=frames(5), distance=4.5)

    troop = town.area(Layout(scene, "Cavalry"), "Cavalry", "CROWD", about(2, -18), about(2, 18))
    settings = troop.offbook
    settings.count, settings.use_riders, settings.formation, settings.files = 12, True, "GRID", 2
    settings.use_team_colour, settings.team_colour = True, COAT
    add_props(troop, "SPEAR")
    road = company.path("Road", [(-18, 18), (0, 18), (44, 18)])
    Agent(troop).then("FOLLOW_PATH", road, speed=TROT)


def _fence(length: float) -> Any:
    model = Model("Fence")
    for x in spread(*about(length), round(length / 2)):
        model.box("Ivory", about(0.1, x), about(0.1), (0, 1.2))
    for z in (0.55, 1.05):
        model.box("Ivory", about(length), about(0.04), about(0.12, z))
    return model.mesh()
