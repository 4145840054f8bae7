"""Candidates for a shot whose frames are settled: the camera that it has, or new ones."""

from dataclasses import replace

import numpy as np

from ..world.arrays import Floats, Ints, shortest_turn
from ..world.stretches import middle
from .candidates import Candidate, search
from .footage import LOOKS_A_SECOND, Footage
from .judging import RULES, Judge
from .optics import Views
from .placing import Placed
from .setups import Setup, set_up
from .sight import Sight
from .vocabulary import Framing, Placement, Size

NOT_AS_IT_WAS, OTHER_SETUP = 3.0, 0.25
WRONG_SIZE = 100.0
OTHER_SUBJECT = 1.0  # in screen coordinates, against one who is nearer the middle


def first_candidates(
    footage: Footage, sight: Sight, placed: Placed, points: Ints
) -> list[Candidate]:
    views = placed.views
    if views is None or not _still_serves(footage, sight, placed, views):
        return retakes(footage, sight, placed, points)

    def shoot(frames: Floats) -> Views:
        return views.at(frames - placed.frames.start)

    is_the_directors = placed.is_replaceable or placed.is_as_judged
    setup = _setup_of(footage, placed, None if is_the_directors else views[len(placed.frames) // 2])
    given = Candidate(setup, 0, views, np.zeros(0), np.zeros(0), shoot, is_given=True)
    return [_pinned(given, placed, points, 0.0)]


def retakes(footage: Footage, sight: Sight, placed: Placed, points: Ints) -> list[Candidate]:
    """The best cameras for exactly these frames. The editor picks one that cuts with the rest."""
    pin, frames = placed.pin, placed.frames
    looks = max(round(len(frames) / footage.fps * LOOKS_A_SECOND), 2)
    moments = np.unique(np.linspace(frames.start, frames.stop - 1, looks).astype(int))
    like = pin.like if placed.views is None else float(placed.views.yaw[len(frames) // 2])
    found = []
    for rank, setup in enumerate(_setups_for(footage, placed)):
        for candidate in search(
            footage, sight, setup._replace(thorough=True, avoid=pin.avoid), moments
        ):
            cost = float((candidate.breaches + candidate.blemishes).mean()) + OTHER_SETUP * rank
            yaw = candidate.views.yaw[len(moments) // 2]
            if like is not None:
                cost += NOT_AS_IT_WAS * float(np.abs(shortest_turn(yaw - like)))
            if pin.is_sized:
                size = Judge(footage, sight, setup).size(candidate.views, moments)
                cost += WRONG_SIZE * abs(size - pin.shot.size)
            found.append(_pinned(candidate, placed, points, cost))
    return found


def _pinned(candidate: Candidate, placed: Placed, points: Ints, cost: float) -> Candidate:
    """As the one interval between two cut points that the shot takes up."""
    ends = candidate.shoot(np.array([placed.frames[0], placed.frames[-1]], dtype=float))
    start = int(np.searchsorted(points, placed.frames.start))
    return replace(
        candidate,
        start=start,
        views=ends,
        breaches=np.zeros(2),
        blemishes=np.full(2, cost),
        pin=placed,
    )


def _setups_for(footage: Footage, placed: Placed) -> list[Setup]:
    """Its own first, and then whichever others it may fall back on."""
    if placed.asked:
        return [placed.asked]
    pin, own = placed.pin, _setup_of(footage, placed, None)
    anywhere = own.placement if own.placement == Placement.ESTABLISHING else Placement.FIXED
    if not placed.is_replaceable:
        return list(dict.fromkeys([own, own._replace(placement=anywhere)] if pin.avoid else [own]))
    if placed.is_new_request and own.size < Size.FULL_SHOT and own.placement == anywhere:
        own, anywhere = own._replace(placement=Placement.FIXED), Placement.FIXED
    # The move is chosen again, since the action or the size is no longer what it was made for.
    named = own.subject, own.other, ()
    others = [
        set_up(footage, Framing(own.size, placement), *named, own.core)._replace(scale=1.0)
        for placement in (own.placement, anywhere)
    ]
    setups = others if placed.is_new_request else [own._replace(exact=False), *others]
    return list(dict.fromkeys(setups))


def _still_serves(footage: Footage, sight: Sight, placed: Placed, views: Views) -> bool:
    """A camera whose cut has been moved is kept if it breaks no rule on its new frames."""
    if placed.pin.like is None:
        return True
    judge = Judge(footage, sight, _setup_of(footage, placed, None))
    breaches = judge.breaches(views[None], np.array(placed.frames), RULES)
    return not any(broken.any() for broken in breaches.values())


def _setup_of(footage: Footage, placed: Placed, view: Views | None) -> Setup:
    """The subject is whoever it was, unless the camera now looks at someone else."""
    shot, frame = placed.pin.shot, middle(placed.frames)
    was, other = footage.row_named(shot.subject), footage.row_named(shot.other)
    rows = [*([] if was is None else [was]), *footage.featured] or [0]

    def off_centre(row: int) -> float:
        if view is None:
            return 0.0
        across, up, _ = view.project(footage.figure(row).head[frame], footage.gate)
        off = max(abs(float(across)), abs(float(up)))
        return off - OTHER_SUBJECT * (row == was and off < 1)

    subject = min(rows, key=off_centre)
    other = was if other == subject else other
    framing = Framing(shot.size, shot.placement, shot.fragment)
    setup = set_up(footage, framing, subject, other, (), placed.frames, exact=True)
    return setup._replace(is_locked_off=False)
