"""Timid mermen cry for help, and brave ones draw the shark off them."""

from typing import Any

from .kit import wilds
from .undersea import ROCKS, dive, swimmer

TIMID = ((9, -7), (3, -14), (2, -3), (-5, -13))
BRAVE = ((9, 2), (3, -8))


def build(scene: Any) -> None:
    company, water = dive(scene, ROCKS)
    wilds.plan_by(swimmer(company, water, "Shark", (19, -15), -110), "hunt", Prey="merman")
    for name, places in (("Timid", TIMID), ("Brave", BRAVE)):
        for variant, at in enumerate(places):
            merman = swimmer(company, water, name, at, -90, variant)
            wilds.plan_by(
                merman,
                "rescue",
                Threat="shark",
                Cover="rock",
                Friend="merman",
                brave=name == "Brave",
            )
