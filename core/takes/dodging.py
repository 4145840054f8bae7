"""In an approved Take, those whom a change would hit step round it and pick up their old way."""

from dataclasses import replace

import numpy as np

from ..acting import ACTIONS
from ..acting.action import Kind
from ..nav.solids import Solids
from ..world.arrays import Ints
from ..world.clock import STEPS_PER_SECOND
from ..world.interactions import SIT, Manner
from ..world.messages import Level, Message
from ..world.naming import message_about, row_name
from ..world.parts import track_of
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work
from .meetings import HIT, Sizes, overlapping
from .sidesteps import Encounter, Sidesteps

ONE_ENCOUNTER = STEPS_PER_SECOND  # hits that are fewer steps apart are dodged as one
TRIES = 2  # the first may leave a little for the second, or others may since have made room
MOST_MESSAGES = 50
HAS_A_SEAT = "it has a seat to keep to"


def dodge(
    take: Take, approved: Take, changed: Ints, stage: Stage, solids: Solids
) -> Work[tuple[Take, Ints]]:
    """It writes in the Take's arrays. Returns the Take and the rows that have moved."""
    sizes, fixed = Sizes.of(stage), _fixed(take, stage, changed)

    def held_by(encounter: Encounter) -> str:
        return fixed.get(encounter.row) or (HAS_A_SEAT if _sits(take, encounter) else "")

    sidesteps = Sidesteps(take, approved, sizes, stage, solids)
    moved: dict[int, Encounter] = {}
    for _ in range(TRIES):
        encounters = _encounters(take, approved, changed, sizes)
        for done, each in enumerate(encounters):
            yield Progress("Making way", done / len(encounters))
            if not held_by(each) and sidesteps.step_aside(each):
                moved.setdefault(each.row, each)
    bumped = {each.row: each for each in _encounters(take, approved, changed, sizes)[::-1]}
    messages = [
        _warning(stage, each, held_by(each))
        for row, each in bumped.items()
        if row not in changed or row < each.other  # two who are both changed get one between them
    ]
    messages += [_notice(stage, each) for each in moved.values()]
    messages = [*take.messages, *messages[:MOST_MESSAGES]]
    return replace(take, messages=tuple(messages)), np.array([*moved], dtype=int)


def _fixed(take: Take, stage: Stage, changed: Ints) -> dict[int, str]:
    """By row: why it may not be moved."""
    kept = [bool(track_of(each) or each.by_hand) for each in stage.characters]
    kept += [crowd.kept is not None for crowd in stage.crowds]
    handling = (row for each in take.handovers for row in (each.giver, each.taker))
    reasons = {
        "it handles a prop": [row for row in handling if row is not None],
        "it slides something": [use.character for use in take.uses if use.manner == Manner.SLIDE],
        "it acts on its mark": [
            row
            for act in take.acts
            for row in (act.character, act.partner)
            if row is not None and ACTIONS[act.action].kind != Kind.GESTURE
        ],
        HAS_A_SEAT: [each.character for each in take.sittings],
        "a note of its own moves it": changed.tolist(),
        "it is locked or keyed by hand": np.flatnonzero(np.array(kept)[stage.casting]).tolist(),
    }
    return {row: reason for reason, rows in reasons.items() for row in rows}


def _sits(take: Take, encounter: Encounter) -> bool:
    """A crowd's members sit by playing a clip, and leave no record of it."""
    if take.clip is None or SIT not in take.purposes:
        return False
    clips = take.clip[encounter.first : encounter.last + 1, encounter.row]
    return bool((clips == take.purposes.index(SIT)).any())


def _encounters(take: Take, approved: Take, changed: Ints, sizes: Sizes) -> list[Encounter]:
    """The spells in which anyone is hit by a changed row, and was not before. Earliest first."""
    steps, everyone = np.arange(take.clock.steps)[:, None], np.arange(len(sizes.radius))
    found = []
    for other in changed.tolist():
        pairs = sizes, steps, np.array([other]), everyone, HIT
        hit = overlapping(take, *pairs) & ~overlapping(approved, *pairs)
        for row in np.flatnonzero(hit.any(axis=0)).tolist():
            when = np.flatnonzero(hit[:, row])
            spells = np.split(when, np.flatnonzero(np.diff(when) > ONE_ENCOUNTER) + 1)
            found += [Encounter(int(spell[0]), int(spell[-1]), row, other) for spell in spells]
    return sorted(found)


def _notice(stage: Stage, encounter: Encounter) -> Message:
    words = f"was moved, to keep clear of {row_name(stage, encounter.other)}."
    return message_about(stage, encounter.row, encounter.first, words, Level.INFO)


def _warning(stage: Stage, encounter: Encounter, held_by: str) -> Message:
    words = (
        f"is now bumped into by {row_name(stage, encounter.other)}, and cannot make way because "
        f"{held_by or 'there is no room at that moment'}. Alter the change, or switch Approved off "
        "and Bake."
    )
    return message_about(stage, encounter.row, encounter.first, words)
