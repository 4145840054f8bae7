"""Does what a locked or polished character's keys show it doing, at the steps that they show it."""

from collections import defaultdict

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, flat_distance, length
from ...world.interactions import Handover, Manner, Sitting, Use
from ...world.messages import Level
from ...world.parts import Part
from ...world.stage import STEP
from ...world.take import Destruction, Event, Happened
from ..view import Situation
from . import seating
from .furniture import SITTING_WIDTH, seats_on
from .handling import hand_over
from .state import Interactions

ARMS_REACH = 0.7  # of the height
AMISS = 0.15  # metres
WITH_THINGS = {Manner.EAT, Manner.DRINK, Manner.POUR, Manner.PIN, Manner.FALL, Manner.SWING}
DEEDS = {
    *(Happened.ARRIVED, Happened.OPENED, Happened.CLOSED, Happened.ATE, Happened.BIT),
    *(Happened.DRANK, Happened.POURED, Happened.CONSUMED, Happened.SOUNDED),
}
"""The events that neither a story's line nor a handover or a sitting brings with it."""
Record = Handover | Sitting | Use | Event | Destruction


def cannot_meet(situation: Situation, row: int, step: int, deed: str, why: str) -> None:
    """Warn that what a character's keys show no longer fits the scene."""
    name, frame = situation.name(row), situation.stage.clock.frame_by(step * STEP)
    text = (
        f"{name} is locked or edited by hand, and {deed} on frame {frame}, but {why}. "
        f"Undo that change, or unlock or Clear {name} and Bake again."
    )
    situation.say((deed, step), Level.WARNING, row, text)


def is_made(handover: Handover, interactions: Interactions) -> bool:
    """Whether it has begun, here or at the same moment somewhere near."""
    begins = handover.step - handover.reach
    return any(
        each[:3] == handover[:3] and each.step - each.reach == begins
        for each in interactions.handovers
    )


class Replay:
    """One character's. Gifts are left to `Meetings`."""

    def __init__(self, row: int, part: Part) -> None:
        self._row, self._part, take = row, part, part.recorded.take
        self._due: dict[int, list[Record]] = defaultdict(list)
        for handover in take.handovers:
            self._due[handover.step - handover.reach].append(handover)
        for sitting in take.sittings:
            self._due[sitting.sits].append(sitting)
        for use in (use for use in take.uses if use.manner in WITH_THINGS):
            self._due[use.start].append(use)
        for event in (event for event in take.events if event.kind in DEEDS):
            self._due[round(event.seconds / STEP)].append(event)
        for destruction in take.destroyed:
            self._due[destruction.step].append(destruction)
        self._rises = {each.rises for each in take.sittings}

    def is_behind(self, situation: Situation, interactions: Interactions) -> bool:
        """Whether the simulation has left undone something that is due."""
        if situation.step in self._rises and interactions.seated[self._row]:
            return True
        return any(not isinstance(each, Event) for each in self._undone(situation, interactions))

    def play(self, situation: Situation, interactions: Interactions) -> None:
        if situation.step in self._rises and interactions.seated[self._row]:
            seating.stand_up(situation, interactions, self._row)
        for record in self._undone(situation, interactions):
            if isinstance(record, Handover):
                self._handle(situation, interactions, record)
            elif isinstance(record, Sitting):
                self._sit(situation, interactions, record)
            elif isinstance(record, Use):
                self._use(situation, interactions, record)
            elif isinstance(record, Event):
                situation.events.append(record)
            else:
                self._consume(situation, interactions, record.entity)

    def _undone(self, situation: Situation, interactions: Interactions) -> list[Record]:
        def is_done(record: Record) -> bool:
            if isinstance(record, Handover):
                return is_made(record, interactions)
            if isinstance(record, Sitting):
                return bool(interactions.seated[self._row])
            if isinstance(record, Use):
                return any(each[:3] == record[:3] for each in situation.uses)
            if isinstance(record, Event):
                return record in situation.events
            return bool(np.isfinite(situation.things.destroyed_at[record.entity]))

        return [each for each in self._due.get(situation.step, ()) if not is_done(each)]

    def _handle(self, situation: Situation, interactions: Interactions, handover: Handover) -> None:
        index, giver, taker, step, *_ = handover
        row, prop, holder = self._row, situation.stage.targets[index], interactions.holder_of(index)
        if None not in (giver, taker) or (taker == row and holder == row):
            return
        deed = f'{"picks up" if giver is None else "puts down"} "{prop.name}"'
        base = situation.base_of(index) if giver is None else np.array(handover.base)
        gap = float(length(base - self._part.as_played(np.array(handover.base), step)))
        if not prop.is_prop:
            cannot_meet(situation, row, step, deed, "that can no longer be carried")
        elif holder != (NOTHING if giver is None else row):
            who = "nobody" if holder == NOTHING else situation.name(holder)
            cannot_meet(situation, row, step, deed, f"{who} has it then")
        else:
            if gap > AMISS:
                cannot_meet(situation, row, step, deed, f"its hand is {gap:.1f} m from the place")
            if giver is not None or gap < ARMS_REACH * situation.bodies.height[row]:
                hand_over(situation, interactions, index, giver, taker, base, handover.turn)

    def _sit(self, situation: Situation, interactions: Interactions, sitting: Sitting) -> None:
        row, targets = self._row, situation.stage.targets
        sat = situation.now, row, Happened.SAT_DOWN
        name = next((e.target for e in self._part.recorded.take.events if e[:3] == sat), "")
        index = next((k for k, each in enumerate(targets) if each.name == name), NOTHING)
        hips = self._part.as_played(np.array(sitting.seat), sitting.sits)
        if why := _why_no_seat(situation, interactions, index, hips):
            cannot_meet(situation, row, sitting.sits, f'sits on "{name}"', why)
        interactions.seated[row], interactions.seat[row], interactions.hips[row] = True, index, hips
        interactions.sittings.append(sitting._replace(rises=None))
        situation.events.append(Event(*sat, name))

    def _use(self, situation: Situation, interactions: Interactions, use: Use) -> None:
        if use.manner == Manner.SWING:
            if door := interactions.doors.get(use.prop):
                if flat_distance(
                    door.hinge, self._part.as_played(np.array(use.point), use.start)
                ) > (length(door.leaf) / 2):
                    deed = f'swings "{situation.stage.targets[use.prop].name}"'
                    cannot_meet(situation, self._row, use.start, deed, "the door is out of reach")
                door.angle, door.still_from = use.amount, use.end
                situation.uses.append(use._replace(point=tuple(door.hinge.tolist())))
        elif any(each.prop == use.prop for each in interactions.handovers):
            situation.uses.append(use)
            if use.manner == Manner.FALL:
                prop = situation.stage.targets[use.prop]
                interactions.dropped_from[use.prop] = situation.base_of(use.prop)
                situation.displaced[use.prop] = np.array(use.point) - prop.position

    def _consume(self, situation: Situation, interactions: Interactions, entity: int) -> None:
        things, row = situation.things, self._row
        is_held = interactions.holds[row] == entity - things.first_target
        reach = situation.bodies.height[row] + situation.bodies.radius[row]
        if is_held or length(things.position[entity] - situation.bodies.position[row]) < reach:
            things.destroy(np.array([entity]), situation.bodies, situation.now)
        if is_held:
            interactions.holds[row] = NOTHING


def _why_no_seat(situation: Situation, interactions: Interactions, index: int, hips: Floats) -> str:
    if index == NOTHING:
        return ""  # nothing refers to it any more, so it has not been read
    seats = seats_on(situation.stage.targets[index])
    places = np.zeros((0, 3)) if seats is None else seats.hips + situation.offset_of(index)
    if length(places - hips).min(initial=np.inf) > AMISS:
        return "the seat is not under it"
    taken = interactions.seated & (flat_distance(interactions.hips, hips) < SITTING_WIDTH / 2)
    return f"{situation.name(int(taken.argmax()))} is sitting there" if taken.any() else ""
