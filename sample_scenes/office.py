"""An office whose administrator, housekeeper and student each work through a text of their own."""

from typing import Any

from ..addon.models import interiors, things
from ..addon.models.interiors import TABLE_TOP
from .kit import building
from .kit.company import Company
from .kit.filming import Shoot
from .kit.layout import Layout
from .kit.storytelling import add_room, story

LEFT, RIGHT, FRONT, BACK, HEIGHT = -7.0, 7.0, -4.0, 6.0, 2.7
LOW_WALL = 1.0  # so that the camera sees into the rooms
ADMINISTRATOR = """
    1) Carry the only mail above the round cyan table in near middle of Hallway 1.
    2) Pick up the only poster above the round yellow table in strict middle of Hallway 1.
    3) Pin up the poster on billboard in Hallway 1.
    4) Deliver the mail to the green container on the far side of Office 0.
"""
HOUSEKEEPER = """
    1) Water the yellow plant.
    2) Water a different plant in Hallway 1.
    3) Put the watering can on the round cyan table.
    4) Go to the far left corner of Laboratory 0.
"""
STUDENT = """
    1) Fill paper for the copy machine near a mouse.
    2) Pick up all blue mice that are near a monitor and keyboard in the strict far right corner of Laboratory 0.
    3) Put them in the green container in Laboratory 0.
    4) Eat a yellow banana.
"""  # noqa: E501


def build(scene: Any) -> None:
    build_set(scene)
    company = Company(scene)
    for name, at, variant, lines in (
        ("Administrator", (-4.5, -3.0), 3, ADMINISTRATOR),
        ("Housekeeper", (5.0, -2.6), 7, HOUSEKEEPER),
        ("Student", (2.0, -1.0), 4, STUDENT),
    ):
        company.agent(name, at, variant=variant).rig.offbook.story = story(name, lines)
    scene.offbook.use_director = True


def build_set(scene: Any) -> None:
    shoot = Shoot(scene, seconds=51)
    shoot.daylight(towards=(-0.4, 0.6, -1.0), sun=3.0, sky=1.2)
    shoot.camera(at=(0.0, -13.5, 9.5), looking_at=(0.0, 0.2, 0.0), lens=26)
    rooms = Layout(scene, "Rooms", role="PLACE")
    add_room(rooms, "Hallway 1", (LEFT, RIGHT), (FRONT, 0))
    add_room(rooms, "Office 0", (LEFT, 0), (0, BACK))
    add_room(rooms, "Laboratory 0", (0, RIGHT), (0, BACK))
    shell = Layout(scene, "Building", role="OBSTACLE")
    Layout(scene, "Ground").put(building.tiled_floor((LEFT, RIGHT), (FRONT, BACK)))
    shell.put(interiors.partition((LEFT, RIGHT), HEIGHT), (0, BACK))
    shell.put(interiors.partition((LEFT, RIGHT), LOW_WALL, [-3.0, 2.5]))
    shell.put(interiors.partition((0, BACK), LOW_WALL), turn=90)
    shell.put_each(interiors.partition((FRONT, BACK), HEIGHT), (LEFT, 0), (RIGHT, 0), turn=90)
    shell.put(interiors.noticeboard(), (LEFT + 0.07, -2.0), 90, name="Billboard")
    room, loose = Layout(scene, "Furniture", role="OBSTACLE"), Layout(scene, "Things")
    _fit_out_hallway(room, loose)
    _fit_out_office(room, loose)
    _fit_out_laboratory(room, loose)


def _fit_out_hallway(room: Layout, loose: Layout) -> None:
    room.put(interiors.pedestal_table("Cyan"), (-2.3, -2.0), name="Table")
    loose.put(things.block("Mail", "Ivory", 0.2, 0.11, 0.01), (-2.45, -2.15, TABLE_TOP), 20)
    room.put(interiors.pedestal_table("Yellow"), (0.3, -2.0), name="Table")
    loose.put(things.poster("Blue"), (0.3, -2.0, TABLE_TOP))
    room.put(interiors.pot_plant("Yellow"), (6.3, -0.7))
    room.put(interiors.pot_plant(), (4.0, -0.6))
    loose.put(things.watering_can(), (6.4, -3.2))


def _fit_out_office(room: Layout, loose: Layout) -> None:
    container = interiors.open_box("Container", "Green", 0.45, 0.6)
    room.put_each(container, (-4.2, 5.5), (-5.6, 0.5))
    room.put(interiors.copier(), (-6.4, 3.2), 90)
    room.put(interiors.pedestal_table(radius=0.5), (-1.6, 2.2))
    room.put(interiors.table(width=1.0, depth=1.0), (-1.6, 5.2), name="Desk")
    room.put(interiors.chair(), (-2.75, 5.0), 90)
    for paint, y in (("Yellow", 1.95), ("Green", 2.4)):
        spots = [(x, y, TABLE_TOP) for x in (-1.82, -1.6, -1.38)]
        loose.put_each(things.banana(paint), *spots)
    loose.put(things.banana("Green"), (-1.6, 4.9, TABLE_TOP))


def _fit_out_laboratory(room: Layout, loose: Layout) -> None:
    bench, monitor = interiors.table("Ivory", 1.5, 0.7), interiors.monitor()
    keyboard, blue_mouse = things.block("Keyboard", "Iron", 0.36, 0.13, 0.02), things.mouse("Blue")
    for x in (3.6, 6.15):
        room.put(bench, (x, 5.55), name="Workbench")
        loose.put(monitor, (x + 0.3, 5.75, TABLE_TOP))
        loose.put(keyboard, (x + 0.3, 5.5, TABLE_TOP))
        loose.put(blue_mouse, (x + 0.05, 5.32, TABLE_TOP))
    loose.put(blue_mouse, (6.4, 5.3, TABLE_TOP))
    loose.put(things.mouse("Red"), (6.65, 5.32, TABLE_TOP))
    room.put(interiors.copier(), (2.2, 5.5))
    room.put(interiors.table(), (4.6, 2.2))
    loose.put(things.block("Paper", "Ivory", 0.21, 0.3, 0.05), (4.4, 2.2, TABLE_TOP))
    room.put(interiors.open_box("Container", "Green", 0.45, 0.6), (6.5, 2.6))
