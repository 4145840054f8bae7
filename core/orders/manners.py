"""What bends a walker's way without changing its order: its party, and places to keep out of."""

from collections.abc import Iterator

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..motion.crowd import LOOK_EVERY
from ..navigation.formations import keep_formation
from ..navigation.keep_out import KeepOut, keep_out
from ..navigation.routes.round_bodies import go_round
from ..world.arrays import Floats, fraction_along, left_of, length, shifted, spread, unit
from ..world.clock import STEPS_PER_SECOND
from .battles.ground import within
from .interactions.surfaces import LYING
from .view import View

TALKING_RANGE = 4.0  # metres; two who are further apart are calling across the set
NO_WAY_ROUND = 1.5  # seconds of getting nowhere
LOOKS_FOR_A_WAY = STEPS_PER_SECOND // 2  # steps between looks at whether a sitter shuts a gap
PASSING_ROOM = 2.0  # radii from the spine of one who lies
LYING_WIDTH = 0.8  # radii to either side of that spine
TALK_ROOM = 0.3  # metres to either side of the line between two who talk
TALK_WARNING, TALK_LINGERS = STEPS_PER_SECOND // 2, 2 * STEPS_PER_SECOND  # steps round a speech


def mind_manners(view: View, preferred: Preferred) -> None:
    nav = view.navigation
    for layer in view.arbiter.layers.values() if view.step % LOOK_EVERY == 0 else ():
        if layer.parties:
            keep_formation(nav, preferred, layer.parties)
        for zone in layer.keep_out:
            keep_out(nav, preferred, zone)
    if view.step % LOOKS_FOR_A_WAY == 0 and view.interactions.seated.any():
        go_round(nav, np.flatnonzero(view.interactions.seated))
    for zone in (*_conversations(view), *_fallen(view), *_fallen_members(view)):
        keep_out(nav, preferred, zone)


def _fallen(view: View) -> Iterator[KeepOut]:
    """Others go round a single character who lies on the floor, where there is a way."""
    bodies, interactions = view.bodies, view.interactions
    for row in (row for row in interactions.postures if row < len(view.stage.characters)):
        feet, to_the_hips = bodies.position[row], interactions.hips[row] - bodies.position[row]
        if interactions.is_down[row] and to_the_hips.any() and not to_the_hips[2]:
            interactions.steps_over |= bodies.stalled > NO_WAY_ROUND
            interactions.steps_over &= ~view.paths.is_still
            passing = bodies.walking & ~view.navigation.aims.is_exact & ~view.paths.is_still
            passing &= ~interactions.steps_over
            passing &= np.abs(bodies.position[:, 2] - feet[2]) < bodies.height
            ends = np.array([feet, feet + to_the_hips * LYING[-1] / LYING[0]])[:, :2]
            if passing.any():
                side = _open_side(view, row, to_the_hips)
                yield KeepOut(
                    np.flatnonzero(passing), ends, 0 * ends, bodies.radius[row], True, side
                )


def _fallen_members(view: View) -> Iterator[KeepOut]:
    """Each minds the two nearest, and the nearer last. One who finds no way round steps over.

    So does one who runs for its life, and one who goes to the mark chosen for it and its partner.
    """
    bodies, interactions = view.bodies, view.interactions
    if not interactions.battles.every:
        return
    is_member = bodies.crowd != NOBODY
    fallen = np.flatnonzero(interactions.battles.is_beaten & interactions.is_down & is_member)
    interactions.steps_over |= bodies.stalled > NO_WAY_ROUND
    interactions.steps_over &= ~view.paths.is_still
    is_looking = ~is_member | (view.step % LOOK_EVERY == 0)
    battles = interactions.battles
    minds = ~(interactions.steps_over | battles.has_routed) & (battles.partner == NOBODY)
    rows = np.flatnonzero(bodies.walking & is_looking & minds)
    if not (len(fallen) and len(rows)):
        return
    feet = bodies.position[fallen, :2]
    span = (interactions.hips[fallen, :2] - feet) * LYING[-1] / LYING[0]
    one, other = within(
        bodies.position[rows], interactions.hips[fallen], bodies.height[fallen].max()
    )
    here = bodies.position[rows[one], :2] - feet[other]
    gaps = length(here - span[other] * fraction_along(here, 0 * here, span[other])[:, None])
    order = np.lexsort((gaps, one))
    _, nearness = spread(np.bincount(one))
    for pairs in (order[nearness == 1], order[nearness == 0]):
        ends = np.array([feet[other[pairs]], (feet + span)[other[pairs]]])
        reach = LYING_WIDTH * float(bodies.radius[fallen].mean())
        yield KeepOut(rows[one[pairs]], ends, np.zeros((2, 2)), reach, either_end=True)


def _open_side(view: View, row: int, to_the_hips: Floats) -> int:
    radius = view.bodies.radius[row]
    aside = np.outer([1, -1], left_of(unit(to_the_hips[:2]))) * PASSING_ROOM * radius
    wanted = shifted(view.interactions.hips[row], aside)
    places, clearance = view.surface.settle(view.bodies.profile[[row, row]], wanted)
    left, right = (clearance > radius) & (length(places - wanted) < radius)
    return int(left) - int(right)


def _conversations(view: View) -> Iterator[KeepOut]:
    """Extras keep out from between two who talk."""
    bodies, now = view.bodies, view.step
    talks = (s for s in view.log.speeches if s.start - TALK_WARNING <= now < s.end + TALK_LINGERS)
    pairs = {
        (min(s.speaker, s.listener), max(s.speaker, s.listener))
        for s in talks
        if s.listener is not None
    }
    for pair in sorted(pairs):
        ends = view.interactions.whereabouts(bodies)[list(pair)]
        if length(ends[1] - ends[0]) > TALKING_RANGE:
            continue
        extras = bodies.walking & (bodies.rank == 0) & ~view.navigation.aims.is_exact
        extras &= np.abs(bodies.position[:, 2] - ends[0, 2]) < bodies.height
        extras[[span.character for span in view.log.spans if span.character >= 0]] = False
        if not extras.any():
            continue
        yield KeepOut(
            np.flatnonzero(extras),
            ends[:, :2],
            bodies.velocity[list(pair)],
            TALK_ROOM,
            either_end=True,
        )
