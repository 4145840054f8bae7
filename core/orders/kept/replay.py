"""Does what a locked or polished character's keys show it doing, at the steps that they show it."""

from collections import defaultdict

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Kind
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, angle_of, flat_distance, length, shortest_turn
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Act, Handover, Manner, Sitting, Use, as_point
from ...world.log import Log
from ...world.messages import Level
from ...world.polish import Part
from ...world.take import Destruction, Event, Happened
from ..interaction_state import Glide
from ..interactions.acts import note
from ..interactions.ballistics import collider_for, fly, probes_of, record_flight
from ..interactions.furniture import SITTING_WIDTH, seats_on
from ..interactions.hands import CATCHING, catch, change_hands, move_prop
from ..presence import destroy
from ..verbs.actions.pairs import react
from ..verbs.sit import seat, stand_up
from ..view import View

ARMS_REACH = 0.7  # of the height
AMISS = 0.15  # metres
WITH_THINGS = {Manner.EAT, Manner.DRINK, Manner.POUR, Manner.PIN, Manner.FALL, Manner.SWING}
WITH_THINGS |= {Manner.THROW, Manner.SLIDE}
DEEDS = {
    *(Happened.ARRIVED, Happened.OPENED, Happened.CLOSED, Happened.ATE, Happened.BIT),
    *(Happened.DRANK, Happened.POURED, Happened.CONSUMED, Happened.SOUNDED),
}
"""The events that neither a story's line nor a handover or a sitting brings with it."""
Record = Handover | Sitting | Use | Event | Destruction | Act
TURNS_IN_TIME = STEPS_PER_SECOND  # steps before an act, from which its partner waits for it


def cannot_meet(view: View, row: int, step: int, deed: str, why: str) -> None:
    """Warn that what a character's keys show no longer fits the scene."""
    name, frame = view.name(row), view.stage.clock.frame_by(step * STEP)
    text = (
        f"{name} is locked or edited by hand, and {deed} on frame {frame}, but {why}. "
        f"Undo that change, or unlock or Clear {name} and Bake again."
    )
    view.say((deed, step), Level.WARNING, row, text)


def is_made(handover: Handover, log: Log) -> bool:
    """Whether it has begun, here or at the same moment somewhere near."""
    begins = handover.step - handover.reach
    return any(
        each[:3] == handover[:3] and each.step - each.reach == begins for each in log.handovers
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
        self._reactions = [act for act in take.acts if act.partner == row and act.is_reaction]
        """Of its partners, to what it does."""
        for act in (each for each in take.acts if each.character == row and not each.is_reaction):
            if ACTIONS[act.action].kind != Kind.GESTURE:  # a story's line brings those with it
                self._due[act.start].append(act)
        self._rises = {each.rises for each in take.sittings}

    def is_behind(self, view: View) -> bool:
        """Whether the simulation has left undone something that is due."""
        if view.step in self._rises and view.interactions.seated[self._row]:
            return True
        return any(not isinstance(each, Event | Act) for each in self._undone(view))

    def play(self, view: View) -> None:
        if view.step in self._rises and view.interactions.seated[self._row]:
            stand_up(view, self._row)
        for act in self._reactions:
            if 0 < act.start - view.step <= TURNS_IN_TIME and self._is_met(view, act):
                apart = view.bodies.position[self._row] - view.bodies.position[act.character]
                view.navigation.pause(np.array([act.character]), angle_of(apart))
        for record in self._undone(view):
            if isinstance(record, Act):
                self._act(view, record)
            elif isinstance(record, Handover):
                self._handle(view, record)
            elif isinstance(record, Sitting):
                self._sit(view, record)
            elif isinstance(record, Use):
                self._use(view, record)
            elif isinstance(record, Event):
                view.log.add(record)
            else:
                self._consume(view, record.entity)

    def _undone(self, view: View) -> list[Record]:
        def is_done(record: Record) -> bool:
            if isinstance(record, Handover):
                return is_made(record, view.log)
            if isinstance(record, Act):
                return any(each[:3] == record[:3] for each in view.log.acts)
            if isinstance(record, Sitting):
                return bool(view.interactions.seated[self._row])
            if isinstance(record, Use):
                return any(each[:3] == record[:3] for each in view.log.uses)
            if isinstance(record, Event):
                return record in view.log.events
            return bool(np.isfinite(view.things.destroyed_at[record.entity]))

        return [each for each in self._due.get(view.step, ()) if not is_done(each)]

    def _is_met(self, view: View, act: Act) -> bool:
        """Whether its partner is near where the keys will meet it."""
        bodies, track = view.bodies, self._part.track.position
        gap = flat_distance(bodies.position[act.character], track[min(act.start, len(track) - 1)])
        return bool(gap < ARMS_REACH * bodies.height[self._row])

    def _act(self, view: View, act: Act) -> None:
        note(view, act)
        for reaction in (each for each in self._reactions if each.start == act.start):
            if view.bodies.tracked[reaction.character]:
                continue
            if self._is_met(view, reaction):
                react(view, reaction._replace(end=act.end))
            else:
                deed = f'acts "{act.action}" with {view.name(reaction.character)}'
                cannot_meet(view, self._row, act.start, deed, "they are too far apart")

    def _handle(self, view: View, handover: Handover) -> None:
        index, giver, taker, step, *_ = handover
        row, prop, holder = self._row, view.stage.targets[index], view.interactions.holder_of(index)
        kind = self._kind_of(handover)
        if None not in (giver, taker) or (taker == row and holder == row):
            return
        deed = f'{"picks up" if giver is None else "puts down"} "{prop.name}"'
        if kind == Happened.CAUGHT:
            cannot_meet(view, row, step, f'catches "{prop.name}"', "nobody throws it then")
            return
        base = view.things.base_of(index) if giver is None else np.array(handover.base)
        gap = float(length(base - self._part.as_played(np.array(handover.base), step)))
        if not prop.is_prop:
            cannot_meet(view, row, step, deed, "that can no longer be carried")
        elif holder != (NOTHING if giver is None else row):
            who = "nobody" if holder == NOTHING else view.name(holder)
            cannot_meet(view, row, step, deed, f"{who} has it then")
        else:
            if gap > AMISS:
                cannot_meet(view, row, step, deed, f"its hand is {gap:.1f} m from the place")
            if giver is not None or gap < ARMS_REACH * view.bodies.height[row]:
                change_hands(view, handover._replace(base=as_point(base)), kind)
                self._let_fly(view, handover)

    def _kind_of(self, handover: Handover) -> Happened | None:
        """Of a throw or a catch."""
        events = self._part.recorded.take.events
        kinds = {each.kind for each in events if round(each.seconds / STEP) == handover.step}
        kind = Happened.CAUGHT if handover.giver is None else Happened.THREW
        return kind if kind in kinds else None

    def _let_fly(self, view: View, handover: Handover) -> None:
        """The whole of a flight that begins at a handover, and the catch that ends it."""
        index, step, is_caught = handover.prop, handover.step, False
        for use in (use for use in self._part.recorded.take.uses if use.prop == index):
            is_caught |= use.manner == Manner.THROW and use.end == handover.step and use.amount > 0
            if use.manner == Manner.FALL and use.start == step:
                view.log.add(use)
                view.interactions.dropped_from[index] = np.array(handover.base)
                move_prop(view, index, np.array(use.point), step := use.end)
        if is_caught:
            _be_caught(view, self._row, index, step)

    def _sit(self, view: View, sitting: Sitting) -> None:
        row, targets = self._row, view.stage.targets
        sat = view.now, row, Happened.SAT_DOWN
        name = next((e.target for e in self._part.recorded.take.events if e[:3] == sat), "")
        index = next((k for k, each in enumerate(targets) if each.name == name), NOTHING)
        hips = self._part.as_played(np.array(sitting.seat), sitting.sits)
        if why := _why_no_seat(view, index, hips):
            cannot_meet(view, row, sitting.sits, f'sits on "{name}"', why)
        seat(view, index, sitting._replace(rises=None), name)
        view.interactions.hips[row] = hips

    def _use(self, view: View, use: Use) -> None:
        if use.manner == Manner.SWING:
            if door := view.interactions.doors.get(use.prop):
                if flat_distance(
                    door.hinge, self._part.as_played(np.array(use.point), use.start)
                ) > (length(door.leaf) / 2):
                    deed = f'swings "{view.stage.targets[use.prop].name}"'
                    cannot_meet(view, self._row, use.start, deed, "the door is out of reach")
                door.angle, door.still_from = use.amount, use.end
                view.log.add(use._replace(point=tuple(door.hinge.tolist())))
        elif use.manner == Manner.SLIDE:
            self._slide(view, use)
        elif use.manner != Manner.FALL and any(h.prop == use.prop for h in view.log.handovers):
            view.log.add(use)

    def _slide(self, view: View, use: Use) -> None:
        prop, row = view.stage.targets[use.prop], self._row
        gap = flat_distance(view.things.base_of(use.prop), view.bodies.position[row]) - prop.radius
        is_free = prop.is_prop and view.interactions.holder_of(use.prop) == NOTHING
        if is_free and gap < ARMS_REACH * view.bodies.height[row]:
            view.log.add(use)
            move_prop(view, use.prop, np.array(use.point), use.end)
        else:
            cannot_meet(view, row, use.start, f'slides "{prop.name}"', "that is not there to move")

    def _consume(self, view: View, entity: int) -> None:
        things, row = view.things, self._row
        is_held = view.interactions.holds[row] == entity - things.first_target
        reach = view.bodies.height[row] + view.bodies.radius[row]
        if is_held or length(things.position[entity] - view.bodies.position[row]) < reach:
            destroy(view, np.array([entity]))
        if is_held:
            view.interactions.holds[row] = NOTHING


def _be_caught(view: View, thrower: int, index: int, step: int) -> None:
    """Whoever is free where a recorded throw ends turns and catches it. With nobody, it falls."""
    bodies, interactions = view.bodies, view.interactions
    prop, point = view.stage.targets[index], view.things.base_of(index)
    gaps = flat_distance(interactions.whereabouts(bodies), point) / bodies.height
    gaps[~bodies.present | np.isfinite(interactions.busy_until)] = np.inf
    row = int(gaps.argmin())
    if gaps[row] > ARMS_REACH / 2:
        cannot_meet(view, thrower, step, f'throws "{prop.name}"', "nobody is there to catch it")
        probes = probes_of(prop, view.things.turned[index])
        collider = collider_for(view, index, probes, point[None], [thrower])
        record_flight(view, thrower, index, step, fly(collider, point, np.zeros(3)))
        return
    heading, here = bodies.heading[row], bodies.position[row].copy()
    if not bodies.is_held[row]:
        turn = float(shortest_turn(angle_of(bodies.position[thrower] - here) - heading))
        interactions.glides[row] = Glide(
            view.step, step - CATCHING // 2, here, 0 * here, heading, turn
        )
        heading += turn
    catch(view, row, index, step)
    if not prop.handle:
        interactions.bearing[index] = view.things.turned[index] - heading


def _why_no_seat(view: View, index: int, hips: Floats) -> str:
    if index == NOTHING:
        return ""  # nothing refers to it any more, so it has not been read
    seats = seats_on(view.stage.targets[index])
    places = np.zeros((0, 3)) if seats is None else view.things.placed(index, seats.hips)
    if length(places - hips).min(initial=np.inf) > AMISS:
        return "the seat is not under it"
    taken = view.interactions.seated & (
        flat_distance(view.interactions.hips, hips) < SITTING_WIDTH / 2
    )
    return f"{view.name(int(taken.argmax()))} is sitting there" if taken.any() else ""
