"""Where each vehicle must stop: behind another, for people, and to take its turn.

A stretch that it shares with another, a junction and a crossing are all entered only when it can
get out at the far side. Of two who want the same stretch, the one who asked first has it.
"""

from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask, direction_of, dot, groups_of
from ..bodies import NOBODY, Bodies
from .corridors import GRAIN, Corridors, Discs, looks_for, outlines
from .fleet import Fleet
from .steering import SPACING, Of

BUMPER_GAP, BERTH, SHORT_OF_THE_LINE = 1.6, 1.3, 0.6  # metres: to a vehicle, a person, a junction
SAME_WAY = 0.6  # a cosine
FIRM_BRAKING = 4.5  # metres a second, each second. What it cannot stop for so, it goes through
CLOSE_CALL = 1.5  # seconds between it and someone who is about to cross
WALKING_PACE = 2.0  # metres a second
LONGEST_MERGE = 12.0  # metres


class Clash(NamedTuple):
    """Where one vehicle's corridor runs into another's, in metres ahead of each."""

    other: int
    start: float
    end: float
    others_start: float


class Crossings(NamedTuple):
    """By number, counted from one."""

    is_closed: Mask
    may_close: Mask
    """Before a vehicle that set off now would be through a junction."""


def give_way(
    fleet: Fleet, bodies: Bodies, hazards: Discs, crossings: Crossings, now: float
) -> None:
    """A hazard's owner is -2 less its body's row, if any."""
    corridors = Corridors(fleet)
    if not len(corridors.owner):
        return
    known = np.flatnonzero(bodies.present[fleet.rows] & ~bodies.kinematic[fleet.rows])
    vehicles = outlines(fleet, bodies, known)
    room, apart = _keep_distance(fleet, bodies, corridors, vehicles)
    stop = np.minimum(
        _for_hazards(fleet, corridors, hazards),
        _for_crossings(fleet, corridors, crossings.is_closed),
    )
    clashes = _clashes(corridors, vehicles, apart)
    room = np.minimum(room, stop)
    stop = np.minimum(
        stop, _take_turns(fleet, _stretches(fleet, corridors, clashes), clashes, room, now)
    )
    fleet.stop_at = fleet.station + stop
    in_doubt = _for_crossings(fleet, corridors, crossings.may_close)
    clear_for = np.minimum.reduce([room, stop, in_doubt, fleet.last_stop - fleet.station])
    fleet.clear_for = np.where(fleet.has_way, clear_for, 0)


def _keep_distance(
    fleet: Fleet, bodies: Bodies, corridors: Corridors, vehicles: Discs
) -> tuple[Floats, Mask]:
    """Returns how far each can count on going, and which two are not one behind the other."""
    apart = ~np.eye(len(fleet.rows), dtype=bool)
    own, other, advance = contacts = corridors.contacts(vehicles, apart)
    heading = direction_of(bodies.heading[fleet.rows[other.owner]])
    is_ahead = dot(heading, own.velocity) > SAME_WAY
    fleet.leader_at[:], fleet.leader_speed[:], fleet.held_by[:] = np.inf, 0, NOBODY
    first = contacts.nearest(np.ones_like(is_ahead))
    numbers, gap = own.owner[first], advance[first] - BUMPER_GAP
    fleet.leader_at[numbers] = fleet.station[numbers] + gap
    fleet.leader_speed[numbers] = (dot(other.velocity, own.velocity) * is_ahead)[first]
    fleet.held_by[numbers] = fleet.rows[other.owner[first]]
    room, first = np.full(len(fleet.rows), np.inf), contacts.nearest(is_ahead)
    room[own.owner[first]] = advance[first] - BUMPER_GAP + fleet.clear_for[other.owner[first]]
    apart[own.owner[is_ahead], other.owner[is_ahead]] = False
    return room, apart & apart.T


def _for_hazards(fleet: Fleet, corridors: Corridors, hazards: Discs) -> Floats:
    """One that goes its way is followed. It stops for the rest, if they are there as it is."""
    own, other, advance = contacts = corridors.contacts(hazards)
    speed, onward = fleet.speed[own.owner], dot(other.velocity, own.velocity)
    is_there, leads = other.advance == 0, onward > SAME_WAY * np.hypot(*other.velocity.T) + 0.1
    first = contacts.nearest(is_there & leads)
    at = fleet.station[own.owner[first]] + advance[first] - BUMPER_GAP
    first, at = (each[at < fleet.leader_at[own.owner[first]]] for each in (first, at))
    fleet.leader_at[own.owner[first]], fleet.leader_speed[own.owner[first]] = at, onward[first]
    pace = np.maximum(speed, WALKING_PACE)
    comes, goes = advance / pace, (advance + fleet.length[own.owner]) / pace
    meets = (other.advance > comes - CLOSE_CALL) & (other.advance < goes + CLOSE_CALL)
    meets &= advance > speed**2 / (4 * FIRM_BRAKING)
    stop, first = np.full(len(fleet.rows), np.inf), contacts.nearest(~leads & (is_there | meets))
    numbers = own.owner[first]
    stop[numbers] = advance[first] - BERTH
    is_nearer = stop[numbers] < (fleet.leader_at - fleet.station)[numbers]
    fleet.held_by[numbers[is_nearer]] = np.maximum(-2 - other.owner[first][is_nearer], NOBODY)
    return stop


def _for_crossings(fleet: Fleet, corridors: Corridors, is_closed: Mask) -> Floats:
    owner, crossing = corridors.owner, corridors.rows[:, Of.CROSSING]
    is_over = (crossing % 1 == 0) & is_closed[crossing.astype(int)]
    begins = is_over & ~np.roll(is_over, 1) & (np.roll(owner, 1) == owner) & (corridors.advance > 0)
    begins &= corridors.advance > fleet.speed[owner] ** 2 / (2 * FIRM_BRAKING)
    stop = np.full(len(fleet.rows), np.inf)
    np.minimum.at(stop, owner[begins], corridors.advance[begins] - BERTH)
    return stop


def _clashes(corridors: Corridors, vehicles: Discs, apart: Mask) -> dict[int, list[Clash]]:
    own, other, advance = corridors.contacts(Discs.joined(corridors.discs, vehicles), apart)
    clashes: dict[int, list[Clash]] = {}
    keys = np.column_stack([own.owner, other.owner])
    for group in groups_of(np.arange(len(keys)), keys):
        (one, another), start = keys[group[0]].tolist(), float(advance[group].min())
        group = group[own.advance[group] <= start + LONGEST_MERGE]
        clash = Clash(another, start, own.advance[group].max(), other.advance[group].min())
        clashes.setdefault(one, []).append(clash)
    return clashes


def _stretches(
    fleet: Fleet, corridors: Corridors, clashes: dict[int, list[Clash]]
) -> dict[int, list[tuple[float, float]]]:
    """By vehicle, and in order: from where to where it is not to stop."""
    found = {number: [(c.start, c.end) for c in own] for number, own in clashes.items()}
    inside, owner = corridors.rows[:, Of.KEEP_CLEAR] > 0, corridors.owner
    goes_on = inside[1:] & inside[:-1] & (owner[1:] == owner[:-1])
    firsts, lasts = inside & ~np.append(False, goes_on), inside & ~np.append(goes_on, False)
    starts = _edge(fleet, owner[firsts], corridors.advance[firsts], -1)
    ends = owner[firsts], starts, _edge(fleet, owner[lasts], corridors.advance[lasts], 1)
    for number, start, end in zip(*(each.tolist() for each in ends), strict=True):
        found.setdefault(number, []).append((start, end))
    return {number: sorted(own) for number, own in found.items()}


def _edge(fleet: Fleet, numbers: Ints, advance: Floats, sign: int) -> Floats:
    """Where what is kept clear gives out, after or before some discs that are in it.

    The discs are too far apart to say: one who stopped short of the first might be in already.
    """
    stations = (fleet.station[numbers] + advance)[:, None] + sign * np.arange(0, GRAIN, SPACING)
    is_in = fleet.at(numbers[:, None], np.maximum(stations, 0))[..., Of.KEEP_CLEAR] > 0
    return np.maximum(advance + sign * SPACING * is_in.sum(axis=1), 0)


def _through(stretches: list[tuple[float, float]], reach: float) -> float:
    """Where one that goes so far can next stop."""
    end = -np.inf
    for start, finish in stretches:
        if start > max(reach, end + BUMPER_GAP):
            break
        end = max(end, finish)
    return max(reach, end)


def _take_turns(
    fleet: Fleet,
    stretches: dict[int, list[tuple[float, float]]],
    clashes: dict[int, list[Clash]],
    room: Floats,
    now: float,
) -> Floats:
    stop, looks = np.full(len(fleet.rows), np.inf), looks_for(fleet)
    committed = fleet.speed**2 / (2 * FIRM_BRAKING)
    for number, ahead in stretches.items():
        committed[number] = _through(ahead, committed[number])
    held, asks = committed.copy(), np.zeros(len(stop), dtype=bool)
    for number in sorted(stretches, key=lambda each: (fleet.waiting_since[each], each)):
        own = clashes.get(number, [])
        for clash in own:  # of two who can no longer stop short, the nearer goes first
            is_shared = (
                clash.start <= committed[number] and clash.others_start <= committed[clash.other]
            )
            if is_shared and _is_second(number, clash, clashes):
                stop[number] = min(stop[number], clash.start - SHORT_OF_THE_LINE)
        later = [each for each in stretches[number] if each[0] > committed[number]]
        if not later or later[0][0] > looks[number]:
            continue
        asks[number] = True
        while later and (gate := later[0][0]) <= looks[number]:
            end = _through(later, gate)
            has_room = room[number] >= min(end, fleet.end[number] - fleet.station[number])
            is_taken = any(gate <= c.start <= end and c.others_start <= held[c.other] for c in own)
            if has_room:  # even while it waits, so that those who asked later do not slip in
                held[number] = end
            if is_taken or not has_room:
                stop[number] = min(stop[number], gate - SHORT_OF_THE_LINE)
                break
            later = [each for each in later if each[0] > end]
    fleet.waiting_since = np.where(asks, np.minimum(fleet.waiting_since, now), np.inf)
    return stop


def _is_second(number: int, clash: Clash, clashes: dict[int, list[Clash]]) -> bool:
    theirs = (each.start for each in clashes.get(clash.other, ()) if each.other == number)
    return (next(theirs, -np.inf), clash.other) < (clash.start, number)
