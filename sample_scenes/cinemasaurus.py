"""A T-Rex and a raptor roar at each other, until the raptor goes on too long.

Neither is told when: the T-Rex attacks because it is bored. The cognitive camera films their talk.
"""

import math
from random import Random
from typing import Any

from ..core.world.presets import presets
from .kit import jungle, plants
from .kit.company import Company
from .kit.filming import Shoot
from .kit.layout import Layout
from .kit.storytelling import story

CLEARING, FOREST = 17.0, 150.0
TRAIL = 9.0  # metres either side of +X that are kept free of trees, for the chase
REX = """
    // Answers the raptor for as long as it can bear to.
    const patience = 6;  // seconds of yapping

    initially MyTurn && !Listening && !Attacking && endured = 0;
    occurrence call("over", nobody) results in !MyTurn && Listening && endured = 0;
    occurrence heard(who, "over") results in MyTurn && !Listening;
    occurrence tick(seconds) results in endured = endured + seconds when Listening;
    occurrence call("enough", nobody) results in Attacking;

    defined Bored := endured > patience;
    defined Replan := Bored && !Attacking;

    proc main() {
        if (Attacking) { chase(Raptor); play("bite", 1); }
        else if (Bored) { call("enough", none); }
        else if (MyTurn) { lookAt(Raptor); play("roar", 2.4); call("over", none); }
        else wait(0.2);
    }
"""
RAPTOR = """
    // Has more to say each time.
    initially !MyTurn && !Scared && speech = 1.5;
    occurrence heard(who, "over") results in MyTurn;
    occurrence call("over", nobody) results in !MyTurn && speech = speech * 2.2;
    occurrence heard(who, "enough") results in Scared && !Running;
    occurrence lookAt(nobody) results in Running when Scared;

    defined Replan := Scared && !Running;

    proc main() {
        if (Scared) { lookAt(none); gesture("run", 0); runTo(Thicket); }
        else if (MyTurn) { lookAt(Rex); play("roar", speech); call("over", none); }
        else wait(0.2);
    }
"""


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=27)
    shoot.daylight(towards=(0.4, 0.7, -0.8), sun=5.0, sky=1.0)
    shoot.camera(at=(0, -16, 3), looking_at=(-1, 0, 2.2), lens=28)
    _plant(Layout(scene, "Ground"), Layout(scene, "Jungle", role="OBSTACLE"))
    company = Company(scene)
    company.mark("Thicket", (70, 0))
    rex = company.agent("Rex", (-6.5, 0), 90, "TREX")
    raptor = company.agent("Raptor", (4, 0), -90, "RAPTOR")
    for agent, program in ((rex, REX), (raptor, RAPTOR)):
        agent.rig.offbook.noun = "dinosaur"  # a call is heard by the caller's own kind
        agent.rig.offbook.program = story(f"{agent.rig.name}.cml", program)
    scene.offbook.use_director = True
    scene.offbook.camera_program = story(*presets("cameras")["cognitive_camera"])


def _plant(ground: Layout, forest: Layout) -> None:
    ground.put(jungle.clearing(CLEARING, FOREST))
    chance = Random(0)
    kinds = [jungle.fern(4.0, trunk, seed) for seed, trunk in enumerate((5.5, 7.5, 10.0))]
    kinds += [jungle.fern(2.6), jungle.fern(3.4, seed=1), plants.tree(15)]
    for _ in range(260):
        bearing = chance.uniform(-math.pi, math.pi)
        distance = CLEARING + 75 * chance.random() ** 2
        x, y = distance * math.cos(bearing), distance * math.sin(bearing)
        if x < 0 or abs(y) > TRAIL:
            forest.put(chance.choice(kinds), (x, y), chance.uniform(0, 360))
