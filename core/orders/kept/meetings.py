"""Gifts to and from a character whose track is followed. It cannot come, so the other does.

They meet when and where its recorded part has them meet, or else when it next stands still.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...motion.bodies import Preferred
from ...navigation.paths import DETOUR
from ...world.arrays import Floats, Mask, angle_of, direction_of, flat_distance, shifted
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Handover
from ...world.messages import Level
from ...world.naming import message_about
from ...world.parts import track_of
from ...world.polish import Part
from ...world.tracks import Track
from ..arbitration import NO_MIND, Rank
from ..finishing import complain, fail
from ..interactions.hands import REACH_TIME, hand_over, lacks_prop, prop_to_use
from ..interactions.interaction import partner_of
from ..order import Order, Status
from ..verbs.face import FACE
from ..verbs.give import GIVE, has_full_hands, meeting_distance, meeting_point, spots_to_meet
from ..verbs.go_to import GO_TO
from ..view import View
from .replay import cannot_meet, is_made

SPARE, TO_TURN = 2.0, 0.6  # seconds
STILL_FOR, STILL_WITHIN = round(REACH_TIME * STEPS_PER_SECOND), 0.15  # steps, metres
ON_TIME_WITHIN = 0.3  # metres from its mark
FURTHEST_APART = 1.7  # times the distance at which two would choose to stand
ROUGHLY_FACING = np.radians(15)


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


class Meetings:
    def __init__(self) -> None:
        self._meetings: dict[int, Meeting] = {}
        """By giver."""

    def keep(self, view: View) -> None:
        """Call at each step."""
        self._arrange_as_recorded(view)
        self._arrange_as_ordered(view)
        for meeting in list(self._meetings.values()):
            if meeting.is_made:
                if np.isinf(view.interactions.busy_until[meeting.giver]):
                    self._end(view, meeting, Status.DONE)
            elif view.interactions.holder_of(meeting.prop) != meeting.giver:
                self._end(view, meeting, Status.RUNNING)
            elif view.step >= meeting.begins:
                self._meet(view, meeting)
            if meeting.giver in self._meetings and not meeting.is_made:
                _call_guest(view, meeting)

    def steady_guests(self, view: View, preferred: Preferred) -> None:
        """A guest does not flinch from a host who is going to stop short of it."""
        bodies = view.bodies
        for each in (each for each in self._meetings.values() if each.mark is not None):
            way = _track_of(view, each.host).position[view.step : each.begins + 1]
            here, touching = bodies.position[each.guest], bodies.radius[[each.host, each.guest]]
            is_clear = flat_distance(way, here).min(initial=np.inf) > touching.sum()
            if is_clear and flat_distance(here, np.asarray(each.mark)) < 2 * ON_TIME_WITHIN:
                preferred.quarry[each.guest] = each.host

    def _arrange_as_recorded(self, view: View) -> None:
        """A followed giver's keys offer the prop, whatever its orders now say."""
        for row in np.flatnonzero(view.bodies.tracked).tolist():
            for gift in _gifts_ahead(view, row):
                has_it = view.interactions.holder_of(gift.prop) == gift.giver
                if gift.giver == row and has_it and row not in self._meetings:
                    assert gift.taker is not None
                    self._arrange(view, Meeting(gift.prop, row, gift.taker, row))
                if gift.step - gift.reach == view.step and gift.giver not in self._meetings:
                    _missed(view, row, gift)

    def _arrange_as_ordered(self, view: View) -> None:
        gives = GIVE.running(view) & np.isinf(view.interactions.done_at)
        for row in np.flatnonzero(gives).tolist():
            other = partner_of(view, row)
            if other < 0 or row in self._meetings or not view.bodies.tracked[[row, other]].any():
                continue
            if lacks_prop(view, row, "give"):
                continue
            if not has_full_hands(view, row, other):
                host = other if view.bodies.tracked[other] else row
                meeting = Meeting(prop_to_use(view, row), row, other, host)
                meeting.asked_by = int(view.arbiter.holder[row])
                self._arrange(view, meeting)

    def _arrange(self, view: View, meeting: Meeting) -> None:
        self._meetings[meeting.giver] = meeting
        if not (_as_recorded(view, meeting) or _afresh(view, meeting)):
            self._give_up(view, meeting)

    def _meet(self, view: View, meeting: Meeting) -> None:
        pair, prop = [meeting.giver, meeting.taker], view.stage.targets[meeting.prop]
        gift, part = meeting.recorded, _part_of(view, meeting.host)
        if _are_ready(view, meeting):
            if gift and part:
                base = part.as_played(np.array(gift.base), gift.step)
            else:
                base = meeting_point(view, pair, prop)
            step = hand_over(view, meeting.prop, meeting.giver, meeting.taker, base)
            if not gift:
                frame = view.stage.clock.frame_by(step * STEP)
                words = f'follows its keys. Key its hand to meet "{prop.name}" on frame {frame}.'
                notice = message_about(view.stage, meeting.host, step, words, Level.INFO)
                view.log.say(("meeting", meeting.prop, step), notice)
            meeting.is_made = True
            return
        if gift:
            _missed(view, meeting.host, gift)
        elif _stands_still(_track_of(view, meeting.host))[view.step]:
            return  # the guest is on its way
        meeting.recorded, meeting.is_called = None, False
        if not _afresh(view, meeting):
            self._give_up(view, meeting)

    def _give_up(self, view: View, meeting: Meeting) -> None:
        taker, host = view.name(meeting.taker), view.name(meeting.host)
        words = (
            f'cannot give "{view.stage.targets[meeting.prop].name}" to {taker}: '
            f"{host}'s keys never again hold it still where {view.name(meeting.guest)} can "
            "reach it. Key a pause of a second there."
        )
        complain(view, meeting.giver, ("meeting", meeting.prop), words)
        if GIVE.running(view)[meeting.giver]:
            fail(view, meeting.giver)
        self._end(view, meeting, Status.FAILED)

    def _end(self, view: View, meeting: Meeting, status: Status) -> None:
        del self._meetings[meeting.giver]
        if meeting.mark is not None:
            view.layer(Rank.MEETING).release(np.array([meeting.guest]))
            view.layer(Rank.MEETING).scale_speed_and_space(np.array([meeting.guest]), 1.0)
        # A giver who was called away from its order has carried it out all the same.
        if meeting.asked_by not in (NO_MIND, view.arbiter.holder[meeting.giver]):
            view.layer(Rank(meeting.asked_by)).status[meeting.giver] = status


def _part_of(view: View, row: int) -> Part | None:
    return view.stage.character_at(row).part


def _track_of(view: View, row: int) -> Track:
    track = track_of(view.stage.characters[row])
    assert track is not None
    return track


def _gifts_ahead(view: View, row: int) -> list[Handover]:
    part = _part_of(view, row)
    return [
        each
        for each in (part.recorded.take.handovers if part else ())
        if None not in (each.giver, each.taker)
        and view.step <= each.step - each.reach < view.stage.clock.steps
        and not is_made(each, view.log)
    ]


def _stands_still(track: Track) -> Mask:
    """At each step, whether it stays for long enough to pass something."""
    padded = np.pad(track.position, ((0, STILL_FOR), (0, 0)), mode="edge")
    windows = np.moveaxis(sliding_window_view(padded, STILL_FOR + 1, axis=0), 2, 1)
    return flat_distance(windows, track.position[:, None]).max(axis=1) < STILL_WITHIN


def _as_recorded(view: View, meeting: Meeting) -> bool:
    """Take the time and the place from the host's part, if that has this gift yet to come."""
    wanted, part = (meeting.prop, meeting.giver, meeting.taker), _part_of(view, meeting.host)
    gift = next((g for g in _gifts_ahead(view, meeting.host) if g[:3] == wanted), None)
    if not (gift and part and _stands_still(part.track)[gift.step - gift.reach]):
        return False
    meeting.recorded, meeting.begins = gift, gift.step - gift.reach
    if not view.bodies.tracked[meeting.guest]:
        stood = part.recorded.take.position[meeting.begins, part.rows.index(meeting.guest)]
        meeting.mark = part.as_played(stood.astype(float), meeting.begins)
    return True


def _afresh(view: View, meeting: Meeting) -> bool:
    """Choose the first pause of the host's that the guest can get to, if there is one."""
    bodies, guest, track = view.bodies, meeting.guest, _track_of(view, meeting.host)
    prop, steps = view.stage.targets[meeting.prop], np.arange(len(track.position))
    best = meeting_distance(view, [meeting.giver, meeting.taker], prop)
    may_meet = _stands_still(track) & (steps > view.step)
    if view.bodies.tracked[guest]:
        other = _track_of(view, guest)
        apart = flat_distance(other.position, track.position)
        may_meet &= _stands_still(other) & (apart < FURTHEST_APART * best)
        meeting.begins = int(may_meet.argmax())
        return bool(may_meet.any())
    way = np.maximum(flat_distance(track.position, bodies.position[guest]) - best, 0)
    may_meet &= (steps - view.step) * STEP >= way / bodies.speed[guest]
    if not may_meet.any():
        return False
    meeting.begins = int(may_meet.argmax())
    there, ahead = track.position[meeting.begins], direction_of(track.heading[meeting.begins])
    spots = spots_to_meet(view, guest, meeting.host, there, prop).points
    if len(spots):
        meeting.mark = spots[flat_distance(spots, shifted(there, ahead * best)).argmin()]
    return len(spots) > 0


def _call_guest(view: View, meeting: Meeting) -> None:
    """In time to be on its mark, and facing the host."""
    if meeting.mark is None:
        return
    bodies, guest, layer = view.bodies, meeting.guest, view.layer(Rank.MEETING)
    rows, left = np.array([guest]), (meeting.begins - view.step) * STEP
    way = float(flat_distance(bodies.position[guest], meeting.mark))
    if bodies.is_held[guest] and way < ON_TIME_WITHIN + bodies.radius[guest]:
        return  # it may stay seated
    if not meeting.is_called:
        if guest == meeting.giver or left < DETOUR * way / bodies.speed[guest] + SPARE:
            layer.give(rows, Order(GO_TO.number), point=meeting.mark)
            meeting.is_called = True
    elif layer.status[guest] != Status.RUNNING:
        host = _track_of(view, meeting.host).position[meeting.begins]
        layer.give(rows, Order(FACE.number, keeps_on=True), point=host)
    elif meeting.recorded:
        needed = view.paths.remaining[guest] / max(left - TO_TURN, TO_TURN)
        speed = np.clip(needed, bodies.speed[guest], bodies.top_speed[guest])
        layer.scale_speed_and_space(rows, speed / bodies.speed[guest])


def _are_ready(view: View, meeting: Meeting) -> bool:
    interactions = view.interactions
    bodies, pair, guest = view.bodies, [meeting.giver, meeting.taker], meeting.guest
    places = interactions.whereabouts(view.bodies)
    best = meeting_distance(view, pair, view.stage.targets[meeting.prop])
    if np.isfinite(interactions.busy_until[pair]).any() or not bodies.present[pair].all():
        return False
    if meeting.mark is None or interactions.seated[guest] or view.bodies.tracked[guest]:
        return bool(flat_distance(*places[pair]) < FURTHEST_APART * best)
    if flat_distance(bodies.position[guest], meeting.mark) > ON_TIME_WITHIN:
        return False
    turn = angle_of(places[meeting.host] - places[guest]) - bodies.heading[guest]
    is_settled = np.cos(turn) > np.cos(ROUGHLY_FACING) and not view.paths.remaining[guest]
    # The host's arm is keyed, so a guest who is only just in time must do.
    return bool(meeting.recorded or is_settled)


def _missed(view: View, row: int, gift: Handover) -> None:
    name = view.stage.targets[gift.prop].name
    other = view.name((gift.giver or 0) + (gift.taker or 0) - row)
    if gift.giver == row:
        deed, why = f'holds out "{name}"', f"{other} cannot take it then"
    else:
        deed, why = f'reaches for "{name}"', f"{other} does not bring it by then"
    cannot_meet(view, row, gift.step, deed, why)
