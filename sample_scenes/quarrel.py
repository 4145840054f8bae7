"""A quarrel of three in the café, which ends in a blow and an embrace."""

from typing import Any

from .cafe import build_set
from .kit.company import Company
from .kit.storytelling import story

CAST = (("Mia", (-3.4, 0.9), 60, 1), ("Tom", (-0.9, 0.35), -70, 0), ("Leo", (-6.2, -1.6), 90, 2))
SECONDS = 52
STORY = """
    Mia walks to Tom.
    Mia (nervously) says to Tom "He knows about the car."
    Tom shrugs.
    Meanwhile, Leo walks furiously to Tom.
    Leo says to Tom "You sold my father's car!"
    Tom crosses his arms for 2 seconds, then says to Leo "Somebody had to pay the rent."
    Leo shoves Tom.
    Mia (terrified) says to Leo "Stop it, both of you!"
    Leo furiously knocks Tom down.
    Mia gasps.
    Mia (angrily) says to Leo "Get out!"
    Leo is ashamed, and sighs.
    Leo helps Tom up.
    Leo says to Tom "I am so sorry. It was all I had of him."
    Tom hugs Leo.
    Meanwhile, Mia smiles for 4 seconds.
"""


def build(scene: Any) -> None:
    build_set(scene, SECONDS)
    company = Company(scene)
    for name, at, turn, variant in CAST:
        company.agent(name, at, turn, variant=variant)
    scene.offbook.story = story("Quarrel", STORY)
    scene.offbook.use_director = True
