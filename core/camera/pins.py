"""Shots that the user has settled: where they fall now, and a new camera for any that needs one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, shortest_turn
from ..world.messages import Level, Message
from ..world.smoothing import resampled
from ..world.stretches import as_slice, middle
from .brief import Pin
from .candidates import Candidate, judge_for, search
from .editor import cut_costs
from .footage import LOOKS_A_SECOND, Footage
from .judging import RULES
from .optics import Views
from .review import faults_of
from .setups import Setup, set_up
from .sight import Sight
from .ties import Ties
from .vocabulary import Framing, Placement, Rule

MOSTLY_IN_RANGE = 0.75  # of a shot, which must lie in the frame range for it to be used
SPOILING = frozenset({Rule.IN_FRAME, Rule.UNHIDDEN, Rule.CLEAR_OF_BODIES})
SAME_ANGLE = np.radians(22)
TURNED_DOWN, NOT_AS_IT_WAS, OTHER_PLACEMENT = 30.0, 3.0, 0.25
OTHER_SUBJECT = 1.0  # in screen coordinates, against one who is nearer the middle


class Placed(NamedTuple):
    number: int
    """Among the Brief's pins."""
    pin: Pin
    frames: range


def place_pins(footage: Footage, sight: Sight, ties: Ties, messages: list[Message]) -> list[Placed]:
    """In order, and not overlapping. Where two now meet, the later keeps its first frame."""
    wanted = []
    for number, pin in enumerate(footage.brief.pins):
        edges = pin.shot.first, pin.shot.last + 1
        moved = [ties.frame(tie) for tie in pin.shot.ties]
        start, stop = (was if now is None else now for was, now in zip(edges, moved, strict=True))
        stop = stop if stop > start else start + len(pin.shot.frames)
        frames = footage.around(range(start - footage.first, stop - footage.first), 0, 0)
        fits = len(frames) >= MOSTLY_IN_RANGE * (stop - start) or not pin.shot.subject
        each = Placed(number, pin, frames if fits else range(0))
        if not pin.is_loose or _still_shows_its_subject(footage, sight, each):
            wanted.append(each)
    wanted.sort(key=lambda each: each.frames.start)
    limits = [each.frames.start for each in wanted[1:]] + [footage.count]
    placed = []
    for each, limit in zip(wanted, limits, strict=False):
        if frames := range(each.frames.start, min(each.frames.stop, limit)):
            placed.append(each._replace(frames=frames))
        elif not each.pin.is_loose:
            text = (
                f"The locked shot that began on frame {each.pin.shot.first} has no room in the "
                "frame range. It is kept, and comes back when there is."
            )
            messages.append(Message(Level.INFO, text))
    return placed


def pinned_candidates(
    footage: Footage, sight: Sight, placed: list[Placed], points: Ints
) -> list[Candidate]:
    """Those whose cameras are settled come first, so that the others can be cut to match."""
    candidates: dict[int, Candidate] = {}
    for each in sorted(placed, key=lambda each: each.pin.shot.views is None):
        start = int(np.searchsorted(points, each.frames.start))
        is_given = each.pin.shot.views is not None and _still_serves(footage, sight, each)
        if each.pin.shot.views is None or not is_given:
            found = _retake(
                footage, sight, each, (candidates.get(start - 1), candidates.get(start + 1))
            )
            setup, shoot = found.setup, found.shoot
        else:
            shoot = _Stretched(each.pin.shot.views, each.frames)
            setup = _setup_of(footage, each, shoot(np.array([float(middle(each.frames))]))[0])
        ends = shoot(np.array([each.frames.start, each.frames.stop - 1], dtype=float))
        free = np.zeros(2)
        candidates[start] = Candidate(setup, start, ends, free, free, shoot, each.number, is_given)
    return list(candidates.values())


def _still_serves(footage: Footage, sight: Sight, placed: Placed) -> bool:
    """A camera that may be replaced is kept if it breaks no rule on its new frames."""
    if placed.pin.like is None:
        return True
    return not any(broken.any() for broken in _breaches(footage, sight, placed).values())


def _still_shows_its_subject(footage: Footage, sight: Sight, placed: Placed) -> bool:
    shot, subject = placed.pin.shot, footage.row_named(placed.pin.shot.subject)
    if subject is None or not footage.figure(subject).present[as_slice(placed.frames)].any():
        return False
    faults = faults_of(footage, _breaches(footage, sight, placed))
    return SPOILING.isdisjoint(faults.keys() - set(shot.broken))


def _breaches(footage: Footage, sight: Sight, placed: Placed) -> dict[Rule, Mask]:
    assert placed.pin.shot.views is not None
    frames = np.array(placed.frames)
    views = _Stretched(placed.pin.shot.views, placed.frames)(frames.astype(float))
    judge = judge_for(footage, sight, _setup_of(footage, placed, None))
    return judge.breaches(views[None], frames, RULES)


@dataclass(frozen=True)
class _Stretched:
    """A camera's move, fitted to a shot that may have changed its length."""

    views: Views
    frames: range

    def __call__(self, frames: Floats) -> Views:
        own = self.views
        given = np.linspace(self.frames.start, self.frames.stop - 1, len(own.yaw))
        tracks = own.position, np.unwrap(own.yaw), own.pitch, own.lens
        return Views(*(resampled(track, given, frames) for track in tracks))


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
    return set_up(footage, framing, subject, other, (), placed.frames, exact=True)


def _retake(
    footage: Footage,
    sight: Sight,
    placed: Placed,
    neighbours: tuple[Candidate | None, Candidate | None],
) -> Candidate:
    """The best camera for exactly these frames that cuts with the shots on either side."""
    pin, frames = placed.pin, placed.frames
    own = _setup_of(footage, placed, None)
    setups = [own._replace(thorough=True)]
    if pin.avoid and own.placement not in {Placement.FIXED, Placement.ESTABLISHING}:
        setups.append(setups[0]._replace(placement=Placement.FIXED))
    looks = max(round(len(frames) / footage.fps * LOOKS_A_SECOND), 2)
    points = np.unique(np.linspace(frames.start, frames.stop - 1, looks).astype(int))
    candidates = [
        candidate for setup in setups for candidate in search(footage, sight, setup, points)
    ]

    costs = np.array(
        [(candidate.breaches + candidate.blemishes).mean() for candidate in candidates]
    )
    costs += [
        OTHER_PLACEMENT * (candidate.setup.placement != own.placement) for candidate in candidates
    ]
    yaws = np.array([candidate.views.yaw[len(points) // 2] for candidate in candidates])
    for yaw in pin.avoid:
        costs += TURNED_DOWN * (np.abs(shortest_turn(yaws - yaw)) < SAME_ANGLE)
    if pin.like is not None:
        costs += NOT_AS_IT_WAS * np.abs(shortest_turn(yaws - pin.like))
    for neighbour, own_end, its_end in zip(neighbours, (0, -1), (-1, 0), strict=True):
        if neighbour is not None:
            views = [candidate.views[own_end] for candidate in candidates] + [
                neighbour.views[its_end]
            ]
            at = int(points[own_end])
            costs += cut_costs(footage, at, [*candidates, neighbour], views, None)[-1, :-1]
    return candidates[int(costs.argmin())]
