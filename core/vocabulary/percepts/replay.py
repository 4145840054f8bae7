"""The moments of a finished Take."""

from copy import copy

import numpy as np

from ...nav.solids import Solids
from ...world.arrays import Floats
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ...world.interactions import Manner
from ...world.stage import Stage
from ...world.take import Happened, Take
from ..drives import Drives
from ..things import Things
from .moment import Moment

TABLE = "table"
"""The mind whose decisions name a character's current action, and give its drives."""


class Replay:
    """A Take that was stored has no crowds' rows: their members are then not present.

    Actions and drives are known of single characters only, as of their last decision.
    """

    def __init__(self, stage: Stage, take: Take, solids: Solids | None = None) -> None:
        self.stage, self.take = stage, take
        self._scenery = (solids or Solids(stage.scenery)).opaque
        self._things = things = Things(stage)
        for name in ("radius", "height"):
            sizes = np.array([getattr(each, name) for each in stage.directed])
            getattr(things, name)[: things.first_target] = sizes[stage.casting]
        for entity, step in take.destroyed:
            things.destroyed_at[entity] = step * STEP

    def moment(self, step: int) -> Moment:
        take, things = self.take, copy(self._things)
        rows, recorded = things.first_target, slice(take.position.shape[1])
        things.position, things.velocity = things.position.copy(), things.velocity.copy()
        things.present = things.present.copy()
        before = max(step - 1, 0)
        things.position[recorded] = take.position[step]
        things.velocity[recorded] = (take.position[step] - take.position[before]) / STEP
        things.present[recorded] = True if take.present is None else take.present[step]
        if take.present is not None:  # nobody rushes in from where it waited to enter
            things.velocity[recorded] *= take.present[before, :, None]
        things.sense_targets(step, self._displaced(step))

        heading, aloft, clip = np.zeros(rows), np.zeros(rows, dtype=bool), np.full(rows, NO_CLIP)
        for now, steps in ((heading, take.heading), (aloft, take.aloft), (clip, take.clip)):
            if steps is not None:
                now[recorded] = steps[step]
        happenings = self._drives(step), take.events, take.speeches, take.uses
        return Moment(things, step, self._scenery, heading, aloft, clip, take.purposes, *happenings)

    def _displaced(self, step: int) -> dict[int, Floats]:
        """A prop is where it was put down, or with whoever carries it."""
        displaced = {}
        moves = [(each.step, each.prop, each.base, each.taker) for each in self.take.handovers]
        landings = (use for use in self.take.uses if use.manner in {Manner.FALL, Manner.SLIDE})
        moves = [*((use.end, use.prop, use.point, None) for use in landings), *moves]
        for since, prop, point, taker in sorted(moves, key=lambda move: move[0]):
            if since <= step and self.stage.targets[prop].track is None:
                base = np.array(point)
                if taker is not None:
                    base += np.subtract(*self.take.position[[step, since], taker])
                displaced[prop] = base - self.stage.targets[prop].position
        return displaced

    def _drives(self, step: int) -> Drives:
        replayed = Drives(self._things.first_target)
        made = (each for each in self.take.decisions if each.mind == TABLE and each.step <= step)
        for row, decision in {each.character: each for each in made}.items():
            replayed.action[row] = replayed.action_number(decision.choice)
            for name, level in decision.reasons.get("drives", {}).items():
                replayed.level(name)[row] = level
        for event in self.take.events:
            if event.kind == Happened.SOUNDED and event.seconds <= step * STEP:
                replayed.sounded_at[event.character] = event.seconds
        return replayed
