"""In an approved Take, those whom a change would hit step round it and pick up their old way."""

from dataclasses import replace

import numpy as np

from ...acting.roaming import NEAREST
from ...nav.router import Router
from ...world.arrays import (
    Floats,
    Ints,
    direction_of,
    flat_distance,
    shifted,
    shortest_turn,
    smoothstep,
)
from ...world.messages import Level, Message
from ...world.stage import (
    STEP,
    STEPS_PER_SECOND,
    Character,
    Clock,
    Goal,
    GoalKind,
    Locomotion,
    Shape,
    Stage,
    Target,
    Track,
)
from ...world.take import Take
from ...world.work import Work
from ..run import simulate
from .meetings import Sizes, overlapping, row_name

HIT = 0.9  # of the two radii
BEFORE, AFTER = 3 * STEPS_PER_SECOND, 5 * STEPS_PER_SECOND
EASE = STEPS_PER_SECOND
HURRY = 1.3  # times its speed, to catch up
BYSTANDING = 8.0  # radii from the way of one who dodges
MOST_MESSAGES = 50
OFF_STAGE = -1e3  # metres


def dodge(
    take: Take, approved: Take, changed: Ints, stage: Stage, router: Router
) -> Work[tuple[Take, Ints]]:
    """It writes in the Take's arrays. Returns the Take and the rows that have moved."""
    sizes = Sizes.of(stage)
    hits = _hits(take, approved, changed, sizes)
    busy = {row for each in take.handovers for row in (each.giver, each.taker)}
    fixed = {*changed.tolist(), *stage.tracks, *(each.character for each in take.sittings), *busy}
    fixed |= {row for row, character in enumerate(stage.characters) if character.by_hand}
    windows = {
        row: (max(first - BEFORE, 0), min(last + AFTER, take.clock.steps - 1))
        for row, (first, last) in hits.items()
        if row not in fixed
    }
    for group in _overlapping_in_time(windows):
        yield from _step_round(take, group, stage, sizes, router)
    messages = [
        _message(stage, row, first, row in windows)
        for row, (first, _) in hits.items()
        if row not in changed
    ]
    messages = [*take.messages, *messages[:MOST_MESSAGES]]
    return replace(take, messages=tuple(messages)), np.array([*windows], dtype=int)


def _hits(take: Take, approved: Take, changed: Ints, sizes: Sizes) -> dict[int, tuple[int, int]]:
    """By row: the first and the last step at which it is hit, and was not before."""
    steps, everyone = np.arange(take.clock.steps)[:, None], np.arange(len(sizes.radius))
    hit = np.zeros(take.heading.shape, dtype=bool)
    for row in changed[:, None]:
        now, before = (overlapping(t, sizes, steps, row, everyone, HIT) for t in (take, approved))
        hit |= now & ~before
    when = {row: np.flatnonzero(hit[:, row]) for row in np.flatnonzero(hit.any(axis=0)).tolist()}
    return {row: (int(steps[0]), int(steps[-1])) for row, steps in when.items()}


def _overlapping_in_time(windows: dict[int, tuple[int, int]]) -> list[dict[int, tuple[int, int]]]:
    groups: list[dict[int, tuple[int, int]]] = []
    for row, window in sorted(windows.items(), key=lambda pair: pair[1]):
        if not groups or window[0] > max(end for _, end in groups[-1].values()):
            groups.append({})
        groups[-1][row] = window
    return groups


def _step_round(
    take: Take, windows: dict[int, tuple[int, int]], stage: Stage, sizes: Sizes, router: Router
) -> Work[None]:
    """Simulate just these, each following its own old self, with those near them as tracks."""
    first, last = min(w[0] for w in windows.values()), max(w[1] for w in windows.values())
    span, rows = slice(first, last + 1), list(windows)
    near = np.zeros(len(sizes.radius), dtype=bool)
    for row in rows:
        apart = flat_distance(take.position[span], take.position[span, row, None]).min(axis=0)
        near |= apart < BYSTANDING * sizes.radius[row] + sizes.radius
    near[rows] = False
    dodgers = [_dodger(take, stage, row, span, number) for number, row in enumerate(rows)]
    others = [_bystander(take, stage, row, span) for row in np.flatnonzero(near).tolist()]
    leads = tuple(_lead(take, row, span, each) for row, each in zip(rows, dodgers, strict=True))
    movers = tuple(replace(each, matrices=each.matrices[span]) for each in stage.scenery.movers)
    scene = Stage(
        replace(stage.scenery, movers=movers), (*dodgers, *others), leads, Clock(first, last)
    )
    dodged = yield from simulate(scene, router)
    for number, (row, window) in enumerate(windows.items()):
        weight = _weights(np.arange(first, last + 1), *window, take.clock.steps - 1)
        position, heading = take.position[span, row], take.heading[span, row]
        position += (dodged.position[:, number] - position) * weight[:, None]
        heading += shortest_turn(dodged.heading[:, number] - heading) * weight


def _weights(steps: Ints, first: int, last: int, end: int) -> Floats:
    easing_out = smoothstep((last - steps) / (2 * EASE)) if last < end else 1
    return smoothstep((steps - first) / EASE) * easing_out


def _as_it_stands(take: Take, stage: Stage, row: int, span: slice) -> Character:
    own = stage.character_at(row)
    flies = take.aloft is not None and take.aloft[span, row].mean() > 1 / 2
    return replace(
        own,
        identity=row,
        position=take.position[span.start, row].astype(float),
        heading=float(take.heading[span.start, row]),
        locomotion=own.locomotion & ~Locomotion.WALK or Locomotion.FLY
        if flies
        else Locomotion.WALK,
        speed=own.air_speed or own.speed if flies else own.speed,
        goals=(),
        table=None,
        story=None,
        program=None,
        by_hand=(),
        stands_in=False,
    )


def _dodger(take: Take, stage: Stage, row: int, span: slice, lead: int) -> Character:
    own = _as_it_stands(take, stage, row, span)
    fastest = float(flat_distance(take.position[1:, row], take.position[:-1, row]).max()) / STEP
    catching_up = max(min(own.top_speed, HURRY * own.speed), HURRY * fastest, own.speed)
    goal = Goal(GoalKind.FOLLOW, (lead,), distance=NEAREST * own.radius, speed=catching_up)
    return replace(own, goals=(goal,))


def _bystander(take: Take, stage: Stage, row: int, span: slice) -> Character:
    position = take.position[span, row].astype(float)
    if take.present is not None:
        position[~take.present[span, row], 2] = OFF_STAGE
    track = Track(position, take.heading[span, row].astype(float))
    return replace(_as_it_stands(take, stage, row, span), position=position[0], track=track)


def _lead(take: Take, row: int, span: slice, dodger: Character) -> Target:
    """As far ahead of where it was as a follower keeps behind."""
    ahead = direction_of(take.heading[span, row]) * dodger.goals[0].distance
    track = shifted(take.position[span, row].astype(float), ahead)
    if dodger.locomotion != Locomotion.WALK:
        track[:, 2] += dodger.height / 2
    return Target("", Shape.POINT, track[0], track=track)


def _message(stage: Stage, row: int, step: int, has_moved: bool) -> Message:
    name, subject = row_name(stage, row), stage.character_at(row).name
    frame = stage.clock.frame_by(step * STEP)
    if has_moved:
        return Message(Level.INFO, f"{name} was moved, to keep clear of a change.", subject, frame)
    text = (
        f"{name} is now bumped into, and cannot make way because it is locked, keyed by hand, or "
        "has a seat or a prop to keep to. Alter the change, or switch Approved off and Bake."
    )
    return Message(Level.WARNING, text, subject, frame)
