"""Cars take turns at a crossroads and stop at a zebra crossing, and one is driven away."""

from itertools import product
from typing import Any

from ..addon.models.model import Model, about, spread
from .kit import building, plants, square, town
from .kit.company import Agent, Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

ENDS, LANE, KERB, CORNER, STEP_UP = 48.0, 1.8, 3.8, 3.0, 0.1
ZEBRA = about(3.6, -15.0)
BAY = (12.0, -KERB - 1.2)
HOUSES = (
    (-27, 3, "Sage", "Clay"),
    (-14.5, 2, "Ochre", "Pine"),
    (14.5, 3, "Clay", "Linen"),
    (27, 2, "Linen", "Pine"),
)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=30)
    shoot.daylight(towards=(0.4, 0.6, -0.75), sun=3.8, sky=0.9)
    shoot.camera(at=(-12, -25, 12), looking_at=(-3, 1, 0), lens=30)
    _build_the_streets(scene)
    company, marks = Company(scene), Layout(scene, "Traffic")
    for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        ends = [(x * each + y * LANE, y * each - x * LANE) for each in (-ENDS, ENDS)]
        company.path("Lane", ends).offbook.role = "LANE"
    town.area(marks, "Crossing", "CROSSING", ZEBRA, about(2 * KERB + 1))
    cars = town.area(marks, "Cars", "CROWD", about(2 * ENDS), about(2 * ENDS)).offbook
    cars.count, cars.locomotion, cars.use_riders = 11, {"DRIVE"}, True

    people = town.area(marks, "People", "CROWD", (-24, -19), (KERB + 1, KERB + 3.5), STEP_UP)
    people.offbook.count = 7
    park = town.area(marks, "Park", "PLACE", (-12, -7), (-KERB - 5, -KERB - 2), STEP_UP)
    Agent(people).then("GO_TO", park, start_frame=frames(2))
    taxi = company.agent("Taxi", (*BAY, STEP_UP), 90, "CAR", variant=3)
    taxi.rig.offbook.locomotion = {"DRIVE"}
    mia = company.agent("Mia", (8, -8, STEP_UP), 120, variant=1).then("RIDE", taxi)
    stops = [(BAY[0], BAY[1]), (20, -LANE), (25, -LANE), (30, -LANE), (38, BAY[1]), (43, BAY[1])]
    mia.then("FOLLOW_PATH", company.path("Errand", stops)).then("DISMOUNT")


def _build_the_streets(scene: Any) -> None:
    ground, things = Layout(scene, "Streets"), Layout(scene, "Things", role="OBSTACLE")
    ground.put(building.slab("Road", "Slate", about(2 * ENDS + 8), about(2 * ENDS + 8)))
    pavements, paint, far = Model("Pavements"), Model("Markings"), ENDS + 4
    corner = [(KERB + CORNER, KERB), (far, KERB), (far, far), (KERB, far), (KERB, KERB + CORNER)]
    for x, y in product((-1, 1), repeat=2):
        pavements.prism("Paving", [(x * a, y * b, -0.1) for a, b in corner], (0, 0, STEP_UP + 0.1))
    ground.put(pavements.mesh())
    for stripe in spread(*about(2 * KERB - 1), 7):
        paint.box("Ivory", ZEBRA, about(0.55, stripe), (0, 0.004))
    for side, along in product((-1, 1), spread(9, ENDS, 11)):
        paint.box("Ivory", about(0.12), about(1.8, side * along), (0, 0.004))
        if not ZEBRA[0] - 1 < side * along < ZEBRA[1] + 1:
            paint.box("Ivory", about(1.8, side * along), about(0.12), (0, 0.004))
    Layout(scene, "Markings", role="IGNORE").put(paint.mesh())
    for middle, storeys, wall, awning in HOUSES:
        things.put(town.house(12, storeys, wall, awning), (middle, KERB + 5, STEP_UP))
    things.put_each(square.street_lamp(), *((x, KERB + 0.6, STEP_UP) for x in (-28, -10, 10, 24)))
    things.put_each(plants.tree(), (-24, -9, STEP_UP), (22, -10, STEP_UP))
