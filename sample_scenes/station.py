"""Rush hour: 2,000 commuters cross a concourse, pass the ticket gates and take the stairs."""

from typing import Any

from ..addon.models.model import about, spread
from .kit import building, fittings, town
from .kit.building import RISER, TREAD, Arch
from .kit.filming import Shoot, frames
from .kit.layout import Layout

LEFT, RIGHT, FRONT, BACK, HEIGHT = -36.0, 36.0, -44.0, 24.0, 16.0
DIVIDE = 12.0  # departures are to its left, and arrivals to its right
EDGE, RISERS = 17.0, 20  # of the footbridge
UPSTAIRS = RISERS * RISER
FLIGHTS, FLIGHT_WIDTH = (-28.0, -12.0, 4.0, 24.0), 9.0
GATE_PITCH, CABINET = 1.2, 0.3


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=12)
    shoot.daylight(towards=(0.4, 0.5, -0.8), sun=3.5, sky=0.9)
    shoot.camera(at=(13, -30, 14), looking_at=(3, 4, 1.0), lens=27)
    _build_hall(Layout(scene, "Hall"), Layout(scene, "Fittings", role="OBSTACLE"))
    _fill_the_hall(scene)
    scene.offbook.crowd_camera, scene.offbook.pre_roll = scene.camera, frames(5)


def _build_hall(hall: Layout, fixed: Layout) -> None:
    """It has no roof, and no wall on the camera's side."""
    hall.put(building.tiled_floor((LEFT, RIGHT), (FRONT, BACK), tile=4))
    hall.put(
        building.slab("Footbridge", "Paving", (LEFT, RIGHT), (EDGE, BACK + 6)), (0, 0, UPSTAIRS)
    )
    hall.put_each(building.stairs(RISERS, FLIGHT_WIDTH), *((x, EDGE) for x in FLIGHTS))
    fixed.put(building.wall((LEFT, RIGHT), UPSTAIRS - 0.2), (0, EDGE))
    doorways = [Arch(x, width=6.0, top=7.0, sill=0) for x in FLIGHTS]
    fixed.put(building.wall((LEFT, RIGHT), HEIGHT - UPSTAIRS, doorways), (0, BACK, UPSTAIRS))
    fixed.put(building.wall((LEFT, RIGHT), HEIGHT, dado=HEIGHT), (0, BACK + 6))
    windows = [Arch(y, width=5.0, top=13.0, sill=5.0) for y in range(-36, 20, 8)]
    fixed.put(building.wall((FRONT, BACK + 6), HEIGHT, windows), (LEFT, 0), 90)
    fixed.put(building.wall((-BACK - 6, -FRONT), HEIGHT), (RIGHT, 0), -90)
    gates = spread(LEFT, RIGHT, round((RIGHT - LEFT) / GATE_PITCH) + 1)
    fixed.put_each(town.ticket_gate(CABINET), *((x, 0) for x in gates))
    fixed.put_each(town.departure_board(9), (-20, BACK - 0.3, 6.6), (-4, BACK - 0.3, 6.6))
    fixed.put(fittings.lettering("PLATFORMS", 1.4, "Pine"), (-4, BACK - 0.1, 9.4))
    _fence(fixed)


def _fence(fixed: Layout) -> None:
    foot, y = EDGE - (RISERS - 1) * TREAD, EDGE + 0.08
    sides = [side for x in FLIGHTS for side in about(FLIGHT_WIDTH - 0.16, x)]
    for x in sides:
        fixed.put(building.railing([(x, foot + 0.08, RISER), (x, y, UPSTAIRS)]))
    edges = [LEFT, *sides, RIGHT]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        fixed.put(building.railing([(left, y, UPSTAIRS), (right, y, UPSTAIRS)]))
    fixed.put(building.railing([(DIVIDE, 0.6, 0), (DIVIDE, EDGE, 0)]))
    fixed.put(building.railing([(DIVIDE, y, UPSTAIRS), (DIVIDE, BACK + 6, UPSTAIRS)]))


def _fill_the_hall(scene: Any) -> None:
    street, out, back = (Layout(scene, name) for name in ("Street", "To Trains", "From Trains"))
    for x in (-26.0, -6.0, 14.0):
        town.area(street, "Street Door", "PLACE", about(12, x), (FRONT + 0.5, FRONT + 4))
    for x in FLIGHTS:
        # Beside each doorway, on the side that the camera cannot see into.
        platform = (x + 3.5, x + 9), (BACK + 1, BACK + 5.5), UPSTAIRS
        town.area(out if x < DIVIDE else back, "Platform", "PLACE", *platform)
    people = Layout(scene, "Commuters")
    for name, count, across, along, z, entrances, exits in (
        ("Departing", 1430, (LEFT, DIVIDE + 4), (FRONT, -1), 0, street, out),
        ("Boarding", 220, (LEFT, DIVIDE - 1), (1, EDGE), 0, None, out),
        ("Leaving", 220, (DIVIDE + 1, RIGHT), (-12, EDGE), 0, None, street),
        ("Arriving", 130, (DIVIDE + 1, RIGHT), (EDGE, BACK + 6), UPSTAIRS, back, street),
    ):
        crowd = town.area(people, name, "CROWD", across, along, z).offbook
        crowd.count, crowd.accompanied, crowd.noun = count, 20, "commuter"
        crowd.entrances, crowd.exits = entrances and entrances.collection, exits.collection
        if name == "Departing":
            crowd.chatting, crowd.phoning = 5, 5
        if name == "Arriving":
            crowd.entry_rate = 200
