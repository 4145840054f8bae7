"""A minute in a café: an order, a handover and some awkward talk, all from one typed story."""

from typing import Any

from ..addon.models import furniture, interiors, things
from ..addon.models.interiors import (
    CUPBOARD_DEPTH,
    CUPBOARD_WIDTH,
    DOORWAY,
    SHELF,
    TABLE_TOP,
    WORKTOP,
)
from .kit import building
from .kit.company import Company
from .kit.filming import Shoot
from .kit.layout import Layout
from .kit.storytelling import add_room, story

LEFT, PARTY_WALL, RIGHT, FRONT, BACK, HEIGHT = -5.0, 3.0, 7.0, -3.0, 3.0, 2.7
KITCHEN_DOOR, FRONT_DOOR = -0.6, -1.6
CAST = (("Mia", (-3.9, -1.5), 90, 1), ("Tom", (-3.6, -2.4), 90, 0), ("Ana", (0.4, 2.4), 0, 3))
STORY = """
    Tom sits on the chair to the right of the round table.
    Meanwhile, Mia walks to the counter.
    Mia says to Ana "A tea for my brother, please. He has had a long morning."
    Ana says to Mia "They all have. One moment."
    Ana fills the red cup from the teapot, then gives it to Mia.
    Meanwhile, Tom looks at the window for 3 seconds.
    Mia gives the red cup to Tom.
    Tom says to Mia "Is it still warm?"
    Mia sits at the round table.
    Meanwhile, Mia says to Tom "It was when I paid for it."
    Meanwhile, Ana waters the plant.
    Meanwhile, Tom drinks from his cup, then puts it down.
    Tom says to Mia "It is perfect. Now, about the money I owe you."
    Mia points at the front door and says "Not today, Tom."
    Tom nods.
"""


def build(scene: Any) -> None:
    build_set(scene)
    company = Company(scene)
    for name, at, turn, variant in CAST:
        company.agent(name, at, turn, variant=variant)
    scene.offbook.story = story("Café", STORY)
    scene.offbook.use_director = True


def build_set(scene: Any, seconds: float = 60) -> None:
    shoot = Shoot(scene, seconds=seconds)
    shoot.daylight(towards=(0.5, 0.8, -0.9), sun=3.0, sky=1.2)
    shoot.camera(at=(-1.0, -8.2, 3.4), looking_at=(-1.0, 0.4, 0.9), lens=34)
    rooms = Layout(scene, "Rooms", role="PLACE")
    add_room(rooms, "Café", (LEFT, PARTY_WALL), (FRONT, BACK))
    add_room(rooms, "Kitchen", (PARTY_WALL, RIGHT), (FRONT, BACK))
    add_room(rooms, "Street", (LEFT - 3, LEFT), (FRONT, BACK))
    _build_walls(Layout(scene, "Building"))
    _furnish(Layout(scene, "Furniture", role="OBSTACLE"), Layout(scene, "Doors"))
    _dress(Layout(scene, "Things"))


def _build_walls(shell: Layout) -> None:
    """Like a film set, it is open on the side where the camera stands."""
    shell.put(building.tiled_floor((LEFT, RIGHT), (FRONT, BACK), tile=0.5))
    shell.put(building.slab("Pavement", "Paving", (LEFT - 3, LEFT), (FRONT, BACK)))
    shell.put(interiors.partition((LEFT, RIGHT), HEIGHT), (0, BACK))
    for x, doorways in ((LEFT, [FRONT_DOOR]), (PARTY_WALL, [KITCHEN_DOOR]), (RIGHT, [])):
        shell.put(interiors.partition((FRONT, BACK), HEIGHT, doorways), (x, 0), 90)
    shell.put(interiors.window(), (LEFT + 0.07, 0.9), 90)
    shell.put(interiors.noticeboard(), (-2.4, BACK - 0.07))


def _furnish(room: Layout, doors: Layout) -> None:
    room.put(interiors.worktop(2.6), (0.6, 1.4))
    room.put(interiors.coffee_machine(), (1.55, 1.4, WORKTOP), 180)
    room.put(interiors.pedestal_table(), (-1.6, -0.9))
    room.put(interiors.table(), (1.0, -1.9), name="Square Table")
    chair = interiors.chair()
    for x, y in ((-1.6, -0.9), (1.0, -1.9)):
        room.put(chair, (x - 1.15, y + 0.25), 65)
        room.put(chair, (x + 1.15, y + 0.25), -65)
    room.put(furniture.sofa("Clay", seats=2), (-3.95, 2.4))
    room.put(interiors.pot_plant(), (-1.3, 2.5))
    room.put(interiors.worktop(1.8, "Sage"), (5.9, 2.6), name="Kitchen Table")
    room.put(interiors.open_box("Bin", "Steel", 0.4, 0.55), (6.55, -0.8))
    cupboard = room.put(interiors.cupboard(), (4.3, 2.72))
    leaf = interiors.door_leaf(CUPBOARD_WIDTH, (SHELF, interiors.CUPBOARD_HEIGHT), SHELF + 0.12)
    hinge = (-CUPBOARD_WIDTH / 2, -CUPBOARD_DEPTH / 2 - 0.02)
    doors.put(leaf, hinge, name="Cupboard Door").parent = cupboard
    leaf = interiors.door_leaf()
    doors.put(leaf, (LEFT, FRONT_DOOR - DOORWAY / 2), 90, name="Front Door")
    doors.put(leaf, (PARTY_WALL, KITCHEN_DOOR - DOORWAY / 2), 90, name="Kitchen Door")


def _dress(loose: Layout) -> None:
    loose.put(things.cup("Red"), (0.0, 1.5, WORKTOP))
    loose.put(things.teapot(), (0.5, 1.5, WORKTOP))
    loose.put(things.cake(), (-0.45, 1.25, WORKTOP))
    loose.put(things.poster(), (1.0, 1.35, WORKTOP))
    loose.put(things.book(), (-1.6, -1.08, TABLE_TOP), 20)
    loose.put(things.cup("Blue"), (1.2, -1.75, TABLE_TOP))
    loose.put(things.block("Letter", "Ivory", 0.2, 0.11, 0.008), (0.85, -2.1, TABLE_TOP), -15)
    loose.put(things.watering_can(), (-0.6, 2.65))
    loose.put(things.cup(), (4.3, 2.68, SHELF))
    loose.put(things.plate(), (6.5, 2.5, WORKTOP))
    loose.put(things.ball("Apple", "Red", 0.04), (6.15, 2.45, WORKTOP))
    for x, paint in ((5.25, "Yellow"), (5.5, "Yellow"), (5.8, "Green")):
        loose.put(things.banana(paint), (x, 2.45, WORKTOP))
