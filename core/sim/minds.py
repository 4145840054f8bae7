"""The minds that give the orders."""

from typing import Protocol

from ..minds.behavior import BehaviorTables
from ..minds.cml.mind import Programs
from ..minds.goals import GoalLists
from ..minds.story import Stories
from ..orders.view import Situation
from ..world.arrays import Mask
from .hand_offs import HandOffs
from .modules import Modules


class Mind(Protocol):
    def decide(self, situation: Situation) -> None:
        """Write on its own slate what it wants for this step."""


def minds_for(situation: Situation, followed: Mask) -> list[Mind]:
    """Those that the Stage has a use for."""
    return [
        GoalLists(situation),
        BehaviorTables(situation),
        Programs(),
        Stories(followed),
        HandOffs(situation),
        Modules(situation),
    ]
