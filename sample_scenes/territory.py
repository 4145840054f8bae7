"""A T-Rex herds a pack of raptors out of its volcanic territory, through the arch to the jungle."""

from typing import Any

from ..addon.models.model import circle
from .kit import plants, wilds
from .kit.company import Company
from .kit.filming import Shoot
from .kit.layout import Layout

RAPTORS = 8
NEST = (6.0, -22.0)
PASSAGE = 14.0  # long, from y = 0 northwards
GAP = 6.5  # from its middle to the middle of the cliff on either side
RIM = [
    (0, -52),
    (17, -47),
    (28, -35),
    (27, -21),
    (GAP, 0),
    (GAP, PASSAGE),
    (28, 28),
    (28, 58),
    (0, 58),
]
CLIFF_RADIUS, CLIFF_HEIGHT = 3.0, 6.5
RAPTOR_TABLE = """\
,Roam,Edge away,Bolt,Settle,Range
always,1,,,,
Rex = near(t-rex),,3,,,8
"Roar = near(t-rex) and any(t-rex, doing(roar))",,,4,,14
in(Jungle),,,,2,
Style,flocking,flee + 0.5 flocking,flee + 0.5 flocking,flocking
Target,Nest,T-Rex,T-Rex,Glade
Distance,14,10.5,20,12
Least duration,0.5,0.5,1,1
Mode,highest
"""


def build(scene: Any) -> None:
    company, marks = valley(scene, seconds=90)
    jungle = wilds.zone(marks, "Jungle", (-30, 30), (PASSAGE - 2, 60))
    wilds.zone(marks, "Narrows", (-GAP, GAP), (-2, PASSAGE - 2)).offbook.ground = "AVOIDED"
    company.mark("Nest", NEST)
    company.mark("Glade", (0, 42))
    rex = company.agent("T-Rex", (-16, -22), 90, "TREX")
    distances = {"stride": 6, "fright": 10, "earshot": 16}
    gate = company.mark("Gate", (0, 0))
    wilds.plan_by(rex, "herd", Flock="raptor", gate=gate, pen=jungle, **distances)
    table = wilds.table_text("raptor.csv", RAPTOR_TABLE)
    for number, (x, y) in enumerate(circle(4.5, RAPTORS)):
        raptor = company.agent("Raptor", (NEST[0] + x, NEST[1] + y), 40 * number, "RAPTOR", number)
        raptor.rig.offbook.table = table


def valley(scene: Any, seconds: float) -> tuple[Company, Layout]:
    """Two territories walled by cliffs, and the passage that joins them at a corner."""
    shoot = Shoot(scene, seconds)
    shoot.daylight(towards=(0.6, 0.5, -0.8), sun=6.0, sky=1.0)
    scene.offbook.use_director = True
    shoot.camera(at=(6, -74, 62), looking_at=(0, -8, 0), lens=32)
    land = Layout(scene, "Land")
    land.put(wilds.ground("Ash", "Clay", (-70, 70), (-80, PASSAGE / 2)))
    land.put(wilds.ground("Grass", "Shoot", (-70, 70), (PASSAGE / 2, 100)))
    rocks = Layout(scene, "Rocks", role="OBSTACLE")
    for side in (-1, 1):
        rim = [(side * x, y) for x, y in RIM]
        rocks.put(wilds.cliff(rim, CLIFF_RADIUS, CLIFF_HEIGHT))
    rocks.put(wilds.arch(2 * GAP, CLIFF_HEIGHT), (0, PASSAGE / 2))
    rocks.put(wilds.rock(2.2, 4.5, 1, "Iron"), (-9, -33))
    rocks.put(wilds.rock(1.8, 3.5, 2, "Iron"), (14, -31))
    trees = Layout(scene, "Trees", role="OBSTACLE")
    trees.put_each(plants.tree(11), (-20, 32), (21, 36), (-17, 50), (15, 52), (-36, 16), (38, 20))
    return Company(scene), Layout(scene, "Places")
