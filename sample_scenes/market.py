"""A market in which every kind of mind takes part, and the director films them."""

from typing import Any

from ..addon.models import interiors, things
from ..addon.models.interiors import TABLE_TOP
from ..addon.presets import table_from_preset
from .kit import building, plants, square, town, wilds
from .kit.company import Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout
from .kit.storytelling import story

ENDS, NEAR, FAR = 13.0, -7.0, 5.0
STALL, FLOCK = (0.0, 2.4), (-3.6, 0.4)
PIGEONS = ((0, 0), (0.5, 0.3), (-0.4, 0.5), (0.2, -0.5), (-0.6, -0.3))
STORY = """
    Mia walks to the stall.
    Mia says to Tom "One banana, please. The pigeons had my lunch."
    Tom gives a banana to Mia.
    Tom says to Mia "Mind the dog. It minds the stall."
    Mia eats it.
"""


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=24)
    shoot.daylight(towards=(0.5, 0.6, -0.75), sun=4.0, sky=0.8)
    shoot.camera(at=(0, -11, 4.0), looking_at=(0, 1, 1.0), lens=30)
    stall, company = _build_market(scene), Company(scene)
    company.agent("Mia", (-7.0, -0.2), 90, variant=1)
    company.agent("Tom", (STALL[0] + 0.3, STALL[1] + 0.9), variant=0)
    scene.offbook.story = story("Market", STORY)
    dog = company.agent("Dog", (2.2, 1.8), kind="DOG")
    wilds.plan_by(dog, "guard", post=stall, Intruder="pigeon", range=3.0)
    _add_pigeons(company, Layout(scene, "Crumbs", role="PROP"))
    _add_shoppers(scene)
    scene.offbook.pre_roll, scene.offbook.use_director = frames(1), True


def _build_market(scene: Any) -> Any:
    """Returns the stall."""
    ground, furniture = Layout(scene, "Market"), Layout(scene, "Furniture", role="OBSTACLE")
    ground.put(building.slab("Paving", "Paving", (-20, 20), (-14, FAR + 6)))
    for x, paint, awning in ((-9, "Sage", "Clay"), (0, "Ochre", "Pine"), (9, "Plaster", "Clay")):
        furniture.put(town.house(9, 2, paint, awning), (x, FAR))
    furniture.put_each(plants.tree(), (-8, 3.6), (8, 3.6))
    furniture.put(square.bench(), (4.6, 4.2))
    fruit, banana = Layout(scene, "Fruit", role="PROP"), things.banana("Yellow")
    fruit.put_each(banana, *[(STALL[0] + x, STALL[1] + 0.1, TABLE_TOP) for x in (-0.4, 0, 0.4)])
    return furniture.put(interiors.table(width=1.6, depth=0.7), STALL, name="Stall")


def _add_pigeons(company: Company, props: Layout) -> None:
    table = table_from_preset("pigeon")
    for number, (x, y) in enumerate(PIGEONS, start=1):
        at = FLOCK[0] + x, FLOCK[1] + y
        company.agent(f"Pigeon {number}", at, 70 * number, "BIRD").rig.offbook.table = table
    spill = company.mark("Spill", (*FLOCK, 0.2)).offbook
    spill.emits, spill.emit_count, spill.emit_spread = props.put(square.crumb(), FLOCK), 30, 1.2


def _add_shoppers(scene: Any) -> None:
    doors = Layout(scene, "Ends")
    for name, x in (("West End", (-ENDS, 2 - ENDS)), ("East End", (ENDS - 2, ENDS))):
        town.area(doors, name, "PLACE", x, (NEAR, -2))
    area = town.area(Layout(scene, "Shoppers"), "Shoppers", "CROWD", (-ENDS, ENDS), (NEAR, -2))
    crowd = area.offbook
    crowd.count, crowd.accompanied, crowd.chatting, crowd.phoning = 30, 40, 15, 5
    crowd.entrances = crowd.exits = doors.collection
