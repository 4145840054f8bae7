"""A decoy lures the T-Rex under the arch, and her pack closes both ends of the passage."""

from typing import Any

from .kit import wilds
from .kit.layout import Layout
from .territory import GAP, PASSAGE, valley

PACK = ((-3, -5), (3.5, -6), (5, 22), (-4, 23))


def build(scene: Any) -> None:
    company, places = valley(scene, seconds=36)
    boulders = Layout(scene, "Boulders", role="OBSTACLE")
    boulders.put_each(wilds.rock(2.2, 5.0, 3, "Iron"), (-7, -12), (7.5, -12.5))
    passage = wilds.zone(places, "Passage", (-GAP, GAP), (1, PASSAGE - 1))
    south, north = company.mark("South End", (0, -1)), company.mark("North End", (0, PASSAGE + 1))
    rex = company.agent("T-Rex", (4, -42), 90, "TREX")
    wilds.plan_by(rex, "hunt", Prey="raptor", eats=False, mealTime=0, sight=20)
    plot = {"Quarry": "t-rex", "Pack": "raptor", "passage": passage}
    decoy = company.agent("Decoy", (0, 18), 0, "RAPTOR")
    decoy.rig.offbook.noun = "raptor"
    wilds.plan_by(decoy, "ambush", end=north, decoy=True, **plot)
    for number, at in enumerate(PACK):
        raptor = company.agent("Raptor", at, 0, "RAPTOR", number + 1)
        wilds.plan_by(raptor, "ambush", end=south if number < 2 else north, **plot)
