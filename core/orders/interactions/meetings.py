"""Gifts to and from a character whose track is followed. It cannot come, so the other does.

They meet when and where its recorded part has them meet, or else when it next stands still.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...motion.bodies import Preferred
from ...navigation.paths import DETOUR
from ...world.arrays import Floats, Mask, angle_of, direction_of, flat_distance, shifted
from ...world.interactions import Handover
from ...world.messages import Level
from ...world.naming import message_about
from ...world.parts import Part, track_of
from ...world.stage import STEP, STEPS_PER_SECOND, Track
from ..arbitration import NO_MIND, Rank
from ..order import Order, Status, Verb
from ..view import Situation
from .handling import (
    REACH_TIME,
    hand_over,
    has_full_hands,
    meeting_distance,
    meeting_point,
    spots_to_meet,
)
from .hands import lacks_prop, prop_to_use
from .replay import cannot_meet, is_made
from .state import Interactions, fail, target_of

SPARE, TO_TURN = 2.0, 0.6  # seconds
STILL_FOR, STILL_WITHIN = round(REACH_TIME * STEPS_PER_SECOND), 0.15  # steps, metres
ON_TIME_WITHIN = 0.3  # metres from its mark
FURTHEST_APART = 1.7  # times the distance at which two would choose to stand
FACING = np.radians(15)


@dataclass(eq=False)
class Meeting:
    prop: int
    giver: int
    taker: int
    host: int
    """The one of the two whose track is followed."""
    begins: int = 0
    mark: Floats | None = None
    """Where the guest is to stand, unless it cannot move or need not."""
    recorded: Handover | None = None
    asked_by: int = NO_MIND
    """The rank of the mind whose order it carries out."""
    is_called: bool = False
    is_made: bool = False

    @property
    def guest(self) -> int:
        return self.giver + self.taker - self.host


def gives_to_followed(situation: Situation, interactions: Interactions) -> Mask:
    gives = situation.orders.running(Verb.GIVE)
    for row in np.flatnonzero(gives).tolist():
        other = situation.stage.targets[target_of(situation, row)].character
        gives[row] = other >= 0 and interactions.followed[other]
    return gives


class Meetings:
    def __init__(self) -> None:
        self._meetings: dict[int, Meeting] = {}
        """By giver."""

    def keep(self, situation: Situation, interactions: Interactions) -> None:
        """Call at each step."""
        self._arrange_as_recorded(situation, interactions)
        self._arrange_as_ordered(situation, interactions)
        for meeting in list(self._meetings.values()):
            if meeting.is_made:
                if np.isinf(interactions.busy_until[meeting.giver]):
                    self._end(situation, meeting, Status.DONE)
            elif interactions.holder_of(meeting.prop) != meeting.giver:
                self._end(situation, meeting, Status.RUNNING)
            elif situation.step >= meeting.begins:
                self._meet(situation, interactions, meeting)
            if meeting.giver in self._meetings and not meeting.is_made:
                _call_guest(situation, meeting)

    def steady_guests(self, situation: Situation, preferred: Preferred) -> None:
        """A guest does not flinch from a host who is going to stop short of it."""
        bodies = situation.bodies
        for each in (each for each in self._meetings.values() if each.mark is not None):
            way = _track_of(situation, each.host).position[situation.step : each.begins + 1]
            here, touching = bodies.position[each.guest], bodies.radius[[each.host, each.guest]]
            is_clear = flat_distance(way, here).min(initial=np.inf) > touching.sum()
            if is_clear and flat_distance(here, np.asarray(each.mark)) < 2 * ON_TIME_WITHIN:
                preferred.quarry[each.guest] = each.host

    def _arrange_as_recorded(self, situation: Situation, interactions: Interactions) -> None:
        """A followed giver's keys offer the prop, whatever its orders now say."""
        for row in np.flatnonzero(interactions.followed).tolist():
            for gift in _gifts_ahead(situation, interactions, row):
                has_it = interactions.holder_of(gift.prop) == gift.giver
                if gift.giver == row and has_it and row not in self._meetings:
                    assert gift.taker is not None
                    self._arrange(situation, interactions, Meeting(gift.prop, row, gift.taker, row))
                if gift.step - gift.reach == situation.step and gift.giver not in self._meetings:
                    _missed(situation, row, gift)

    def _arrange_as_ordered(self, situation: Situation, interactions: Interactions) -> None:
        gives = situation.orders.running(Verb.GIVE) & np.isinf(interactions.done_at)
        for row in np.flatnonzero(gives).tolist():
            other = situation.stage.targets[target_of(situation, row)].character
            if other < 0 or row in self._meetings or not interactions.followed[[row, other]].any():
                continue
            if lacks_prop(situation, interactions, row, "give"):
                continue
            if not has_full_hands(situation, interactions, row, other):
                host = other if interactions.followed[other] else row
                meeting = Meeting(prop_to_use(situation, interactions, row), row, other, host)
                meeting.asked_by = int(situation.slates.holder[row])
                self._arrange(situation, interactions, meeting)

    def _arrange(self, situation: Situation, interactions: Interactions, meeting: Meeting) -> None:
        self._meetings[meeting.giver] = meeting
        if not (
            _as_recorded(situation, interactions, meeting)
            or _afresh(situation, interactions, meeting)
        ):
            self._give_up(situation, meeting)

    def _meet(self, situation: Situation, interactions: Interactions, meeting: Meeting) -> None:
        pair, prop = [meeting.giver, meeting.taker], situation.stage.targets[meeting.prop]
        gift, part = meeting.recorded, _part_of(situation, meeting.host)
        if _are_ready(situation, interactions, meeting):
            if gift and part:
                base = part.as_played(np.array(gift.base), gift.step)
            else:
                base = meeting_point(situation, interactions, pair, prop)
            step = hand_over(
                situation, interactions, meeting.prop, meeting.giver, meeting.taker, base
            )
            if not gift:
                frame = situation.stage.clock.frame_by(step * STEP)
                words = f'follows its keys. Key its hand to meet "{prop.name}" on frame {frame}.'
                notice = message_about(situation.stage, meeting.host, step, words, Level.INFO)
                situation.messages["meeting", meeting.prop, step] = notice
            meeting.is_made = True
            return
        if gift:
            _missed(situation, meeting.host, gift)
        elif _stands_still(_track_of(situation, meeting.host))[situation.step]:
            return  # the guest is on its way
        meeting.recorded, meeting.is_called = None, False
        if not _afresh(situation, interactions, meeting):
            self._give_up(situation, meeting)

    def _give_up(self, situation: Situation, meeting: Meeting) -> None:
        giver, taker, host = map(situation.name, (meeting.giver, meeting.taker, meeting.host))
        text = (
            f'{giver} cannot give "{situation.stage.targets[meeting.prop].name}" to {taker}: '
            f"{host}'s keys never again hold it still where {situation.name(meeting.guest)} can "
            "reach it. Key a pause of a second there."
        )
        situation.say(("meeting", meeting.prop), Level.WARNING, meeting.giver, text)
        if situation.orders.running(Verb.GIVE)[meeting.giver]:
            fail(situation, meeting.giver)
        self._end(situation, meeting, Status.FAILED)

    def _end(self, situation: Situation, meeting: Meeting, status: Status) -> None:
        del self._meetings[meeting.giver]
        if meeting.mark is not None:
            situation.slates[Rank.GUIDE].release(np.array([meeting.guest]))
            situation.bodies.hurry[meeting.guest] = 1
        # A giver who was called away from its order has carried it out all the same.
        if meeting.asked_by not in (NO_MIND, situation.slates.holder[meeting.giver]):
            situation.slates[Rank(meeting.asked_by)].status[meeting.giver] = status


def _part_of(situation: Situation, row: int) -> Part | None:
    return situation.stage.characters[row].part


def _track_of(situation: Situation, row: int) -> Track:
    track = track_of(situation.stage.characters[row])
    assert track is not None
    return track


def _gifts_ahead(situation: Situation, interactions: Interactions, row: int) -> list[Handover]:
    part = _part_of(situation, row)
    return [
        each
        for each in (part.recorded.take.handovers if part else ())
        if None not in (each.giver, each.taker)
        and situation.step <= each.step - each.reach < situation.stage.clock.steps
        and not is_made(each, interactions)
    ]


def _stands_still(track: Track) -> Mask:
    """At each step, whether it stays for long enough to pass something."""
    padded = np.pad(track.position, ((0, STILL_FOR), (0, 0)), mode="edge")
    windows = np.moveaxis(sliding_window_view(padded, STILL_FOR + 1, axis=0), 2, 1)
    return flat_distance(windows, track.position[:, None]).max(axis=1) < STILL_WITHIN


def _as_recorded(situation: Situation, interactions: Interactions, meeting: Meeting) -> bool:
    """Take the time and the place from the host's part, if that has this gift yet to come."""
    wanted, part = (meeting.prop, meeting.giver, meeting.taker), _part_of(situation, meeting.host)
    gift = next(
        (g for g in _gifts_ahead(situation, interactions, meeting.host) if g[:3] == wanted), None
    )
    if not (gift and part and _stands_still(part.track)[gift.step - gift.reach]):
        return False
    meeting.recorded, meeting.begins = gift, gift.step - gift.reach
    if not interactions.followed[meeting.guest]:
        stood = part.recorded.take.position[meeting.begins, part.rows.index(meeting.guest)]
        meeting.mark = part.as_played(stood.astype(float), meeting.begins)
    return True


def _afresh(situation: Situation, interactions: Interactions, meeting: Meeting) -> bool:
    """Choose the first pause of the host's that the guest can get to, if there is one."""
    bodies, guest, track = situation.bodies, meeting.guest, _track_of(situation, meeting.host)
    prop, steps = situation.stage.targets[meeting.prop], np.arange(len(track.position))
    best = meeting_distance(situation, [meeting.giver, meeting.taker], prop)
    may_meet = _stands_still(track) & (steps > situation.step)
    if interactions.followed[guest]:
        other = _track_of(situation, guest)
        apart = flat_distance(other.position, track.position)
        may_meet &= _stands_still(other) & (apart < FURTHEST_APART * best)
        meeting.begins = int(may_meet.argmax())
        return bool(may_meet.any())
    way = np.maximum(flat_distance(track.position, bodies.position[guest]) - best, 0)
    may_meet &= (steps - situation.step) * STEP >= way / bodies.speed[guest]
    if not may_meet.any():
        return False
    meeting.begins = int(may_meet.argmax())
    there, ahead = track.position[meeting.begins], direction_of(track.heading[meeting.begins])
    spots = spots_to_meet(situation, guest, meeting.host, there, prop).points
    if len(spots):
        meeting.mark = spots[flat_distance(spots, shifted(there, ahead * best)).argmin()]
    return len(spots) > 0


def _call_guest(situation: Situation, meeting: Meeting) -> None:
    """In time to be on its mark, and facing the host."""
    if meeting.mark is None:
        return
    bodies, guest, slate = situation.bodies, meeting.guest, situation.slates[Rank.GUIDE]
    rows, left = np.array([guest]), (meeting.begins - situation.step) * STEP
    way = float(flat_distance(bodies.position[guest], meeting.mark))
    if bodies.kinematic[guest] and way < ON_TIME_WITHIN + bodies.radius[guest]:
        return  # it may stay seated
    if not meeting.is_called:
        if guest == meeting.giver or left < DETOUR * way / bodies.speed[guest] + SPARE:
            slate.give(rows, situation.orders.define_one(Order(Verb.GO_TO)), point=meeting.mark)
            meeting.is_called = True
    elif slate.status[guest] != Status.RUNNING:
        host = _track_of(situation, meeting.host).position[meeting.begins]
        slate.give(rows, situation.orders.define_one(Order(Verb.FACE, holds=True)), point=host)
    elif meeting.recorded:
        needed = situation.paths.remaining[guest] / max(left - TO_TURN, TO_TURN)
        bodies.hurry[guest] = np.clip(needed, bodies.speed[guest], bodies.top_speed[guest])
        bodies.hurry[guest] /= bodies.speed[guest]


def _are_ready(situation: Situation, interactions: Interactions, meeting: Meeting) -> bool:
    bodies, pair, guest = situation.bodies, [meeting.giver, meeting.taker], meeting.guest
    places = interactions.whereabouts(situation)
    best = meeting_distance(situation, pair, situation.stage.targets[meeting.prop])
    if np.isfinite(interactions.busy_until[pair]).any() or not bodies.present[pair].all():
        return False
    if meeting.mark is None or interactions.seated[guest] or interactions.followed[guest]:
        return bool(flat_distance(*places[pair]) < FURTHEST_APART * best)
    if flat_distance(bodies.position[guest], meeting.mark) > ON_TIME_WITHIN:
        return False
    turn = angle_of(places[meeting.host] - places[guest]) - bodies.heading[guest]
    is_settled = np.cos(turn) > np.cos(FACING) and not situation.paths.remaining[guest]
    # The host's arm is keyed, so a guest who is only just in time must do.
    return bool(meeting.recorded or is_settled)


def _missed(situation: Situation, row: int, gift: Handover) -> None:
    name = situation.stage.targets[gift.prop].name
    other = situation.name((gift.giver or 0) + (gift.taker or 0) - row)
    if gift.giver == row:
        deed, why = f'holds out "{name}"', f"{other} cannot take it then"
    else:
        deed, why = f'reaches for "{name}"', f"{other} does not bring it by then"
    cannot_meet(situation, row, gift.step, deed, why)
