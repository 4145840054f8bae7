"""Has every character with clips perform its part in a Take."""

import numpy as np

from ..nav.solids import Solids
from ..perform import Cues, Performance, perform
from ..world.arrays import Floats
from ..world.chance import draw
from ..world.stage import STEP, Stage
from ..world.take import Take

FOOT_REACH = 0.45  # metres above and below a foot in which to look for the ground


def perform_take(stage: Stage, take: Take, solids: Solids) -> dict[int, Performance]:
    """By the character's row."""
    repertoires = {
        row: character.repertoire
        for row, character in enumerate(stage.characters)
        if character.repertoire and character.track is None
    }
    if not repertoires:
        return {}
    rows = list(repertoires)

    def ground(points: Floats) -> Floats:
        return solids.floor_near(points, FOOT_REACH, FOOT_REACH)

    cues = Cues(take.position[:, rows], take.heading[:, rows])
    chance = draw(stage.seed, np.array(take.identities)[rows], "phase")[:, 0]
    performances = perform(list(repertoires.values()), cues, chance, STEP, ground)
    return dict(zip(rows, performances, strict=True))
