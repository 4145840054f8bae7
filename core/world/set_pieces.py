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
    for part, each in enumerate(stage.directed):
        for goal in (goal for goal in each.goals if goal.terms and goal.targets):
            enemy = enemy_in(stage, goal.targets[0])
            plays[part] = plays[part if enemy is None else enemy] = True
    return np.array(plays, dtype=bool)[stage.casting]


def enemy_in(stage: Stage, target: int) -> int | None:
    """The place in `directed` of the character or the crowd that a target stands for."""
    rows = stage.rows_meant_by(target)
    return int(stage.casting[rows[0]]) if len(rows) else None
