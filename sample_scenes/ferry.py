"""Passengers board a ferry, sit and stroll while it crosses, and go ashore on the far side."""

import math
from typing import Any

from ..addon.models.model import Model, about, box, spread
from .kit import plants, square, town, wilds
from .kit.company import Agent, Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

BEAM, LENGTH, RIVER, GAP = 5.0, 8.0, 22.0, 0.15
LOOKOUT = (3.0, 6.0), (RIVER + 2.5, RIVER + 5.5), 2.1
CROSSING = ((8, 0.0, 0, 0.0), (13, 0.5, 9, 0.03), (18, 1.0, 0, 0.0))
"""A second, the share of the way, the turn in degrees and the roll in radians."""


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=36)
    shoot.daylight(towards=(-0.4, 0.5, -0.75), sun=3.8, sky=0.9)
    shoot.camera(at=(20, 3, 7.5), looking_at=(0, 11.5, 0.5), lens=23)
    _build_the_banks(scene)
    ferry, bench = _build_the_ferry(scene)
    company, top = Company(scene), LOOKOUT[2]
    mia = company.agent("Mia", (0.3, -1.5), 180, variant=1).then("SIT", bench)
    mia.then("GO_TO", company.mark("Lane", (-4, RIVER + 5)))
    tom = company.agent("Tom", (-2, -2.5), 150, variant=2).then("RIDE", ferry)
    rail = company.mark("Rail", (1.8, GAP + LENGTH - 1.8))
    tom.then("GO_TO", rail).then("WAIT", duration=frames(2))
    tom.then("GO_TO", company.mark("View", (4.5, RIVER + 4, top)))
    people = town.area(Layout(scene, "People"), "People", "CROWD", (1, 5), (-3.5, -1.2))
    people.offbook.count = 6
    green = town.area(Layout(scene, "Places"), "Green", "PLACE", (-2, 2), (RIVER + 4, RIVER + 8))
    Agent(people).then("GO_TO", green)


def _build_the_banks(scene: Any) -> None:
    banks, things = Layout(scene, "Banks"), Layout(scene, "Things", role="OBSTACLE")
    for edge, back in ((0, -30), (RIVER, RIVER + 40)):
        lawn = edge + (back - edge) / 12
        banks.put(box("Quay", "Paving", about(90), (min(edge, lawn), max(edge, lawn)), (-2, 0)))
        banks.put(wilds.ground("Bank", "Lawn", about(90), (min(back, lawn), max(back, lawn))))
    Layout(scene, "River", role="IGNORE").put(
        box("River", "Glass", about(90), (0, RIVER), (-2, -0.6))
    )
    things.put_each(plants.tree(), (-9, -5), (-11, RIVER + 6), (-18, RIVER + 9), (-3, RIVER + 13))
    things.put_each(square.street_lamp(), (-3.5, -0.6), (-3.5, RIVER + 0.6))
    (x, y, top), ladder = LOOKOUT, Model("Ladder")
    banks.put(box("Lookout", "Travertine", x, y, (0, top)))
    for side in about(0.56):
        ladder.box("Walnut", about(0.05, side), about(0.06), (0, top + 0.9))
    for rung in spread(0.3, top, round(top / 0.3)):
        ladder.box("Oak", about(0.56), about(0.04), (rung - 0.04, rung))
    banks.put(ladder.mesh(), (sum(x) / 2, y[0] - 0.12))


def _build_the_ferry(scene: Any) -> tuple[Any, Any]:
    """It is ordinary scenery with keys. Returns it, and its bench."""
    hull, layout = Model("Ferry"), Layout(scene, "Ferry")
    hull.box("Boards", about(BEAM), about(LENGTH), (-0.15, 0))
    hull.box("Red", about(BEAM - 0.1), about(LENGTH - 0.6), (-1.0, -0.15))
    for side in about(BEAM - 0.1):
        hull.box("Ivory", about(0.08, side), about(LENGTH), (0.95, 1.02))
        for post in spread(*about(LENGTH - 0.1), 9):
            hull.box("Ivory", about(0.06, side), about(0.06, post), (0, 0.95))
    ferry, bench = layout.put(hull.mesh()), layout.put(square.bench(), (0.5 - BEAM / 2, -1.5), 90)
    bench.parent = ferry
    for second, share, turn, roll in CROSSING:
        along = GAP + LENGTH / 2 + share * (RIVER - LENGTH - 2 * GAP)
        ferry.location, ferry.rotation_euler = (0, along, 0), (0, roll, math.radians(turn))
        for path in ("location", "rotation_euler"):
            ferry.keyframe_insert(path, frame=frames(second))
    ferry.location.y = GAP + LENGTH / 2
    return ferry, bench
