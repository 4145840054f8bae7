"""Who plays a part that only makes sense with the rest: in an audience, in ranks or in a fight."""

import numpy as np

from .arrays import Mask
from .groups import Pattern, Response
from .stage import Stage


def in_set_pieces(stage: Stage) -> Mask:
    """By row. These are simulated all together or not at all, and nothing moves one aside."""
    may_form = any(each.kind == Response.FORM for cue in stage.cues for each in cue.reactions)
    plays = [False] * len(stage.characters) + [
        bool(crowd.plan.audience) or may_form or crowd.plan.formation.pattern != Pattern.NONE
        for crowd in stage.crowds
    ]
    return np.array(plays, dtype=bool)[stage.casting]
