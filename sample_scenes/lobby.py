"""A hotel lobby on two storeys, with a dozen guests and staff going about their afternoon."""

from typing import Any

from ..addon.models import furniture
from ..addon.models.model import about, circle
from .kit import building, fittings, plants
from .kit.building import DECK_THICKNESS, RISER, TREAD, Arch
from .kit.company import Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

LEFT, RIGHT, FRONT, BACK, HEIGHT = -8.0, 9.0, -11.0, 6.0, 8.0
RISERS = 20
UPSTAIRS = RISERS * RISER
EDGE = 3.0  # of the mezzanine
STAIRS_X, STAIRS_WIDTH = 2.2, 2.6
STAIRS_FOOT = EDGE - (RISERS - 1) * TREAD
ENTRANCE = Arch(middle=0.2, width=2.6, top=6.1, sill=0)
TABLE_X, TABLE_Y = -2.4, -2.4


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=17)
    shoot.daylight(towards=(1, 0.16, -0.6), sun=15.0, sky=1.2)
    shoot.downlights(*[(x, 4.4, 2.95) for x in (-6, -3.6, -1, 5, 7.5)], watts=40)
    shoot.downlights(*[(x, y, 7.6) for x in (-4.5, 2.2) for y in (-3.5, 3.0)], watts=105)
    shoot.camera(at=(5.4, -14.5, 5.2), looking_at=(-1.7, 1.0, 1.65), lens=33)
    _build_hall(Layout(scene, "Hall"))
    _fit_out(Layout(scene, "Fittings", role="OBSTACLE"))
    _furnish(Layout(scene, "Furniture", role="OBSTACLE"))
    company = Company(scene)
    _direct_the_check_in(company)
    _direct_the_stairs(company)
    _direct_the_hall(company)
    scene.offbook.pre_roll = frames(2)


def _build_hall(hall: Layout) -> None:
    """Like a film set, it is open on the two sides where the camera stands."""
    hall.put(building.slab("Ceiling", "Plaster", (LEFT, RIGHT), (FRONT, BACK)), (0, 0, HEIGHT))
    hall.put(building.tiled_floor((LEFT, RIGHT), (FRONT, BACK)))
    hall.put(building.slab("Pavement", "Paving", (LEFT - 12, LEFT), (FRONT, BACK + 12)))
    windows = [Arch(y, width=2.0, top=5.8) for y in (-6.6, -3.4)]
    hall.put(building.wall((FRONT, BACK), HEIGHT, [*windows, ENTRANCE]), (LEFT, 0), 90)
    hall.put(building.wall((LEFT, RIGHT), UPSTAIRS, dado=UPSTAIRS - DECK_THICKNESS), (0, BACK))
    hall.put(building.wall((LEFT, RIGHT), HEIGHT - UPSTAIRS), (0, BACK, UPSTAIRS))
    hall.put(building.deck((LEFT, RIGHT), (EDGE, BACK)), (0, 0, UPSTAIRS))
    hall.put(building.stairs(RISERS, STAIRS_WIDTH), (STAIRS_X, EDGE))
    pillar = building.pillar(UPSTAIRS - DECK_THICKNESS)
    hall.put_each(pillar, *[(x, EDGE + 0.32) for x in (-7.6, -0.6, 3.9, 8.6)])
    hall.put(furniture.round_rug(2.0, "Pine", "Ochre"), (TABLE_X, TABLE_Y))
    hall.put(furniture.rug(2.0, 2.4, "Clay", "Linen"), (LEFT + 1.1, ENTRANCE.middle))
    hall.put(furniture.rug(3.0, 4.0, "Sage", "Linen"), (-6.2, -4.2))
    hall.put(furniture.rug(3.0, 4.0, "Sage", "Linen"), (5.6, -1.6))


def _fit_out(walls: Layout) -> None:
    rail_y = EDGE + 0.08
    for x, end in zip(about(STAIRS_WIDTH - 0.16, STAIRS_X), (LEFT, RIGHT), strict=True):
        path = [(x, STAIRS_FOOT + 0.08, RISER), (x, rail_y, UPSTAIRS), (end, rail_y, UPSTAIRS)]
        walls.put(building.railing(path))
    with walls.moved((0, BACK)):
        walls.put(fittings.pigeonholes(3.6), (-4.1, 0))
        walls.put_each(fittings.lift(), (4.7, 0), (6.9, 0))
        walls.put_each(fittings.sconce(), (-6.6, 0, 1.9), (-1.6, 0, 1.9), (5.8, 0, 1.9))
    with walls.moved((0, BACK, UPSTAIRS)):
        walls.put_each(fittings.door(), (-6.2, 0), (-1.4, 0), (5.8, 0))
        walls.put_each(fittings.sconce(), *[(x, 0, 1.9) for x in (-5, -2.6, 0.6, 3.8)])
        walls.put(fittings.picture("Sage", "Ivory", "Pine"), (-3.8, 0, 1.75))
        walls.put(fittings.picture("Ochre", "Ivory", "Clay"), (7.6, 0, 1.75))
        walls.put(fittings.clock(), (STAIRS_X, 0, 1.95))
    walls.put(fittings.lettering("HOTEL OFFBOOK", 0.34), (-4.1, BACK - 0.07, 2.28))
    walls.put(building.open_doors(ENTRANCE.width), (LEFT, ENTRANCE.middle), 90)
    walls.put_each(fittings.sconce(), (LEFT, -5, 2.3), (LEFT, -1.75, 2.3), turn=90)


def _furnish(room: Layout) -> None:
    room.put(furniture.counter(4.0), (-4.1, 3.4))
    room.put(furniture.luggage_cart(), (-0.6, 0.6), 70)
    room.put(furniture.round_table(0.7), (TABLE_X, TABLE_Y))
    room.put(plants.flowers(), (TABLE_X, TABLE_Y, furniture.TABLE_HEIGHT))
    sofa, armchair = furniture.sofa("Clay"), furniture.sofa("Ochre", seats=1)
    table, lamp = furniture.coffee_table(), furniture.floor_lamp()
    for at in ((-6.0, -4.2), (5.4, -1.0)):
        with room.moved(at, turn=90):
            room.put(table)
            room.put(sofa, (0, 1.25))
            room.put(armchair, (-1.5, -0.3), 100)
            room.put(armchair, (1.5, -0.3), -100)
            room.put(lamp, (1.55, 1.3))
    room.put_each(plants.potted_palm(), (-7.1, 2.4), (-7.2, -7.6), (8.2, 2.2))
    room.put_each(plants.potted_palm(1.8, seed=1), (-7.3, 5.2, UPSTAIRS), (4.5, 5.3, UPSTAIRS))
    room.put(furniture.chandelier(2.35), (TABLE_X, TABLE_Y, HEIGHT))
    room.put(plants.hedge(22), (LEFT - 5, 7), 90)
    room.put_each(plants.tree(), (-14, 4), (-12, 8), (-18, 7), (-16, 11))


def _direct_the_check_in(company: Company) -> None:
    clerk = company.agent("Clerk", (-2.6, 4.5), -90, variant=5)
    guest = company.agent("Guest", (-10.4, 0.0), 90, variant=1)
    clerk.then("GO_TO", company.mark("Desk", (-4.4, 4.25)), start_frame=frames(1))
    clerk.then("FACE", guest, duration=frames(9))
    guest.then("GO_TO", company.mark("Check-In", (-4.6, 2.4)))
    guest.then("FACE", clerk, duration=frames(4))
    guest.then("GO_TO", company.mark("Lounge", (-4.3, -1.0)))
    company.agent("Partner", (-11.8, 0.6), 90, variant=0).then("FOLLOW", guest)
    company.agent("Porter", (5.6, 3.2), variant=9).then("WANDER", distance=2.0, speed=0.8)


def _direct_the_stairs(company: Company) -> None:
    street = company.mark("Street", (LEFT - 0.8, ENTRANCE.middle))
    early_riser = company.agent("Early Riser", (5.2, 4.4, UPSTAIRS), -90, variant=4)
    early_riser.then("GO_TO", street, speed=2.0)
    room_2 = company.mark("Room 2", (-1.4, 5.35, UPSTAIRS))
    company.agent("Resident", (3.0, -5.6), 180, variant=3).then("GO_TO", room_2, speed=1.6)
    room_1 = company.mark("Room 1", (-6.2, 5.3, UPSTAIRS))
    housekeeper = company.agent("Housekeeper", (-0.9, 4.6, UPSTAIRS), -90, variant=7)
    housekeeper.then("PATROL", room_1, speed=0.9)


def _direct_the_hall(company: Company) -> None:
    loop = [(TABLE_X + x, TABLE_Y + y) for x, y in circle(1.65, 6)]
    dog = company.agent("Dog", loop[3], kind="DOG")
    dog.then("PATROL", company.path("Round the Table", loop, closed=True))
    child = company.agent("Child", loop[2], -60, kind="CHILD").then("FOLLOW", dog)
    parent = company.agent("Parent", (-5.8, 4.4, UPSTAIRS), 90, variant=2)
    parent.then("GO_TO", company.mark("Lookout", (-2.6, 3.6, UPSTAIRS)))
    parent.then("FACE", child, duration=frames(5)).then("FOLLOW", child)

    friend = company.agent("Friend", (-3.6, -5.7), 90, variant=8)
    latecomer = company.agent("Latecomer", (4.3, -4.1), -90, variant=6)
    latecomer.then("GO_TO", friend, speed=1.1).then("FACE", friend)
    friend.then("FACE", latecomer, duration=frames(14))
