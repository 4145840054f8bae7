"""The baked Take as the panels see it. It is read once, and kept until the next bake."""

from typing import Any

import numpy as np

from ....core.takes.why import Why, why
from ....core.world.clock import STEPS_PER_SECOND
from ....core.world.naming import label
from ....core.world.take import Take
from ...baked.crowds import RECORD, whole_take
from ...baked.store import take_fingerprint
from ...scene.timeline import current_frame
from ..selection import active_holder

_last: dict[int, "Baked"] = {}


class Baked:
    def __init__(self, take: Take) -> None:
        self.take = take
        counts = [1] * len(take.identities) + [rows for _, rows in take.crowds]
        self._identities = [*take.identities, *(identity for identity, _ in take.crowds)]
        self._firsts = np.cumsum([0, *counts])

    def step(self, scene: Any) -> int:
        step = round(self.take.clock.seconds(current_frame(scene)) * STEPS_PER_SECOND)
        return int(min(max(step, 0), self.take.clock.steps - 1))

    def row_of(self, holder: Any, member: int) -> int | None:
        settings = holder.offbook
        if settings.identity not in self._identities:
            return None
        place = self._identities.index(settings.identity)
        row = int(self._firsts[place]) + (member - 1) * (place >= len(self.take.identities))
        return row if row < min(self._firsts[place + 1], self.take.heading.shape[1]) else None

    def who(self, scene: Any, row: int) -> tuple[Any, int]:
        """A row's object, if it is still there, and its number if it is a crowd's member."""
        place = int(np.searchsorted(self._firsts, row, side="right")) - 1
        owners = [obj for obj in scene.objects if obj.offbook.identity == self._identities[place]]
        owner = min(owners, key=lambda obj: obj.offbook.identity_name != obj.name, default=None)
        return owner, (row - int(self._firsts[place]) + 1) * (place >= len(self.take.identities))

    def name(self, scene: Any, entity: int) -> str:
        if entity >= self._firsts[-1]:
            return self.take.targets[entity - self._firsts[-1]]
        owner, member = self.who(scene, entity)
        return label_of(owner, member)


def baked_in(scene: Any) -> Baked | None:
    key = take_fingerprint(scene)
    if key and key not in _last and (take := whole_take(scene)):
        _last.clear()
        _last[key] = Baked(take)
    return _last.get(key)


def picked(context: Any) -> tuple[Any, int | None]:
    """The active character or crowd, and the row of it or of its picked member."""
    holder, baked = active_holder(context)[0], baked_in(context.scene)
    # A plain click on a crowd selects all of it, and must not pass for a pick of the last member.
    if holder is None or baked is None or RECORD in context.object:
        return holder, None
    return holder, baked.row_of(holder, context.scene.offbook.picked_member)


def label_of(owner: Any, member: int) -> str:
    if owner is None:
        return "(deleted)"
    return label(owner.name, member if owner.offbook.role == "CROWD" else 0)


def why_kept(context: Any) -> str:
    """What makes the active character's motion a given, which no note alters. Empty if nothing."""
    holder, role = active_holder(context)
    if role == "HERO":
        return "Your keys"
    return "Lock Motion" if holder is not None and holder.offbook.lock_motion else ""


def explain(context: Any) -> Why | None:
    scene, (holder, row) = context.scene, picked(context)
    if row is None or (baked := baked_in(scene)) is None:
        return None
    answer = why(baked.take, lambda entity: baked.name(scene, entity), row, baked.step(scene))
    ranges, frame = holder.offbook.hand_ranges, current_frame(scene)
    by_hand = any(each.start_frame <= frame <= each.end_frame for each in ranges)
    if given := why_kept(context) or ("Your keys" if by_hand else ""):
        return Why(given, "None. The others make way for it", [], answer.route)
    return answer
