"""Whoever has been eaten, or has yet to enter, is in nobody's way and catches nobody's eye."""

from dataclasses import replace

import numpy as np
import pytest
from table_stages import body, stage_of, take_of, thing

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.world.stage import Goal, Shape, Target

MARK = Target("Mark", Shape.POINT, np.array([2.0, 0, 0]))
CUP = thing("Cup", (2.5, 0), is_prop=True)


@pytest.mark.parametrize(
    ("kind", "target"),
    [(GOAL_KINDS["GO_TO"].item.number, MARK), (GOAL_KINDS["PICK_UP"].item.number, CUP)],
)
def test_someone_absent_changes_nobodys_way(kind, target):
    mia = body("Mia", (-2, 0), goals=(Goal(kind, (0,)),))
    ghost = body("Ghost", (2, 0), stands_in=True)
    far_off = replace(ghost, position=np.array([-6.0, 6, 0]))
    haunted, alone = (take_of(stage_of([mia, each], [target])) for each in (ghost, far_off))
    assert alone.position[-1, 0, 0] > 1.5
    assert haunted.position[:, 0] == pytest.approx(alone.position[:, 0])
