"""A square where pigeons feed, preen, and scatter from dogs and children. Tables run them all."""

import math
from typing import Any

import bpy

from ..addon.presets import table_from_preset
from .kit import building, plants, square
from .kit.building import Arch
from .kit.company import Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout
from .kit.plants import GOLDEN_ANGLE

LEFT, RIGHT, FRONT, BACK = -11.0, 11.0, -10.0, 7.0
FOUNTAIN, BENCH, FLOCK = (3.2, 3.0), (-2.8, 1.6), (-1.0, -1.5)
FEEDER, HAND = (-1.0, 0.7), (-1.2, 0.15, 1.05)
FEEDING = ",Toss,Watch\nalways,2,1\nAnimation,reach,idle\nLeast duration,2,1\nMode,proportional\n"
PIGEONS = 20
PLUMAGES = (0, 2, 3)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=20)
    shoot.daylight(towards=(0.6, 0.5, -0.75), sun=4.0, sky=0.8)
    shoot.camera(at=(1.2, -6.6, 1.7), looking_at=(-0.4, 0.5, 1.0), lens=28)
    _build_square(Layout(scene, "Square"), Layout(scene, "Furniture", role="OBSTACLE"))
    company = Company(scene)
    _feed_the_birds(company, Layout(scene, "Crumbs", role="PROP"))
    _cast_the_creatures(company)
    scene.offbook.pre_roll = frames(1)


def _build_square(ground: Layout, furniture: Layout) -> None:
    ground.put(building.slab("Paving", "Paving", (2 * LEFT, 2 * RIGHT), (FRONT, BACK + 4)))
    arches = [Arch(x, width=2.2, top=4.8, sill=0) for x in range(-12, 10, 3)]
    furniture.put(building.wall((LEFT - 4, RIGHT), 6.0, arches), (0, BACK))
    furniture.put(building.wall((LEFT - 8, RIGHT), 6.0), (0, BACK + 3))
    furniture.put(square.fountain(1.5), FOUNTAIN)
    furniture.put_each(square.bench(), BENCH, (-6.0, 1.6))
    furniture.put_each(square.street_lamp(), (-4.2, 2.0), (6.5, 2.0))
    furniture.put_each(plants.tree(), (-8.8, 4.6), (8.5, 4.6))


def _feed_the_birds(company: Company, props: Layout) -> None:
    feeder = company.agent("Feeder", FEEDER, variant=3).rig.offbook
    feeder.table = bpy.data.texts.new("Feeder Table")
    feeder.table.from_string(FEEDING)
    hand = company.mark("Hand", HAND).offbook
    hand.emits = props.put(square.crumb(), FLOCK)
    hand.emit_count, hand.emit_spread, hand.emit_end = 80, 1.8, frames(18)


def _cast_the_creatures(company: Company) -> None:
    tables = {name: table_from_preset(name) for name in ("pigeon", "dog", "child")}
    for number in range(PIGEONS):
        turn, out = number * GOLDEN_ANGLE, 0.38 * math.sqrt(number + 1)
        x, y = FLOCK[0] + out * math.cos(math.radians(turn)), out * math.sin(math.radians(turn))
        variant = PLUMAGES[number % len(PLUMAGES)]
        pigeon = company.agent(f"Pigeon {number + 1}", (x, FLOCK[1] + y), 3 * turn, "BIRD", variant)
        pigeon.rig.offbook.table = tables["pigeon"]
    # Goals come before a table, so each of these keeps away until its goal has run out.
    for name, kind, at, variant, seconds in (
        ("Dog 1", "DOG", (4.6, -1.0), 0, 4),
        ("Dog 2", "DOG", (-6.0, 4.6), 1, 18),
        ("Child 1", "CHILD", (-7.0, -1.0), 0, 14),
        ("Child 2", "CHILD", (0.0, 4.6), 1, 15),
    ):
        player = company.agent(name, at, 0, kind, variant)
        player.then("WANDER", duration=frames(seconds), distance=2.0, speed=0.6)
        player.rig.offbook.table = tables[kind.lower()]
