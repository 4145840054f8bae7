"""Those whom a change would hit step round it or wait for it, and pick up their old way."""

from dataclasses import replace

import numpy as np

from ..nav.solids import Solids
from ..world.arrays import Ints
from ..world.beats import during
from ..world.clock import STEPS_PER_SECOND
from ..world.dealings import HAS_A_SEAT, dealings_in, extras_in, given_in
from ..world.interactions import SIT
from ..world.messages import Level, Message
from ..world.naming import message_about, row_name
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work
from .meetings import HIT, Sizes, overlapping
from .noting import editable
from .sidesteps import Encounter, Sidesteps

ONE_ENCOUNTER = STEPS_PER_SECOND  # hits that are fewer steps apart are dodged as one
TRIES = 2  # the first may leave a little for the second, or others may since have made room
BUMPED = 0.75  # of the two radii
MOST_MESSAGES = 50
HAS_A_NOTE = "a note of its own moves it"


def dodge(
    take: Take, simulated: Take, changed: Ints, stage: Stage, solids: Solids
) -> Work[tuple[Take, Ints]]:
    """It writes in the Take's arrays. Returns the Take and the rows that have moved."""
    dodging = _Dodging(take, simulated, changed, stage, solids)
    moved = yield from dodging.make_way()
    bumped = {each.row: each for each in dodging.encounters(BUMPED)[::-1]}
    messages = [
        _warning(stage, each, dodging.held_by(each))
        for row, each in bumped.items()
        if row not in changed or row < each.other  # two who are both changed get one between them
    ]
    messages += [_notice(stage, each) for each in moved.values()]
    messages = [*take.messages, *messages[:MOST_MESSAGES]]
    return replace(take, messages=tuple(messages)), np.array([*moved], dtype=int)


def left_in_the_way(take: Take, stage: Stage, solids: Solids) -> Work[set[int]]:
    """The extras who cannot get clear of those who have been simulated again."""
    if not take.revisions:
        return set()
    dodging = _Dodging(editable(take, stage), take, np.zeros(0, dtype=int), stage, solids)
    yield from dodging.make_way()
    return {each.row for each in dodging.encounters(BUMPED)}


class _Dodging:
    """`changed` were moved after simulating. The Take's revisions say who else is not as it was."""

    def __init__(
        self, take: Take, simulated: Take, changed: Ints, stage: Stage, solids: Solids
    ) -> None:
        self._take, self._changed, self._sizes = take, changed, Sizes.of(stage)
        self._is_revised = during(simulated.revisions, simulated.heading.shape)
        self._was_extra = during(simulated.yields, simulated.heading.shape)
        self._is_extra = extras_in(simulated, stage) | self._was_extra
        present = True if simulated.present is None else simulated.present
        self._expected = replace(simulated, present=present & ~self._is_revised)
        """What all were baked to put up with."""
        self._sidesteps = Sidesteps(take, self._expected, self._sizes, stage, solids)
        self._fixed = dealings_in(take) | dict.fromkeys(changed.tolist(), HAS_A_NOTE)
        for row in np.flatnonzero(given_in(stage)).tolist():
            self._fixed[row] = "it is locked or keyed by hand"

    def make_way(self) -> Work[dict[int, Encounter]]:
        """Returns the first encounter for which each has moved."""
        moved: dict[int, Encounter] = {}
        for _ in range(TRIES):
            encounters = self.encounters(HIT)
            for done, each in enumerate(encounters):
                yield Progress("Making way", done / len(encounters))
                if self.held_by(each) and self._fixed.get(each.other) == HAS_A_NOTE:
                    each = each._replace(row=each.other, other=each.row)
                elif self.held_by(each):
                    continue
                if self._sidesteps.make_way(each):
                    moved.setdefault(each.row, each)
            if not encounters:
                break
        return moved

    def held_by(self, encounter: Encounter) -> str:
        """Why it may not be moved, if so."""
        if self._was_extra[encounter.last, encounter.row] and encounter.row not in self._changed:
            return ""
        return self._fixed.get(encounter.row) or HAS_A_SEAT * _sits(self._take, encounter)

    def encounters(self, share: float) -> list[Encounter]:
        """The spells in which anyone is hit, and was not before. Earliest first."""
        found = []
        for other in {*self._changed.tolist(), *(each.character for each in self._take.revisions)}:
            steps, rows = self._near(other)
            pairs = self._sizes, steps, np.array([other]), rows
            hit = overlapping(self._take, *pairs, share) & ~overlapping(self._expected, *pairs, HIT)
            if other not in self._changed:  # it has minded all but the extras
                hit &= self._is_extra[steps, rows]
            for row in np.unique(rows[hit]).tolist():
                when = steps[hit & (rows == row)]
                spells = np.split(when, np.flatnonzero(np.diff(when) > ONE_ENCOUNTER) + 1)
                found += [Encounter(int(spell[0]), int(spell[-1]), row, other) for spell in spells]
        return sorted(found)

    def _near(self, row: int) -> tuple[Ints, Ints]:
        """The steps and rows at which anyone is within reach of one who is not as it was."""
        steps = np.flatnonzero(self._is_revised[:, row] | (row in self._changed))
        x, radius = self._take.position[:, :, 0][steps], self._sizes.radius
        places, rows = np.nonzero(np.abs(x - x[:, [row]]) < radius + radius[row])
        return steps[places], rows


def _sits(take: Take, encounter: Encounter) -> bool:
    """A crowd's members sit by playing a clip, and leave no record of it."""
    if take.clip is None or SIT not in take.purposes:
        return False
    clips = take.clip[encounter.first : encounter.last + 1, encounter.row]
    return bool((clips == take.purposes.index(SIT)).any())


def _notice(stage: Stage, encounter: Encounter) -> Message:
    words = f"was moved, to keep clear of {row_name(stage, encounter.other)}."
    return message_about(stage, encounter.row, encounter.first, words, Level.INFO)


def _warning(stage: Stage, encounter: Encounter, held_by: str) -> Message:
    words = (
        f"is now bumped into by {row_name(stage, encounter.other)}, and cannot make way because "
        f"{held_by or 'there is no room at that moment'}. Alter the change, or use Bake Afresh."
    )
    return message_about(stage, encounter.row, encounter.first, words)
