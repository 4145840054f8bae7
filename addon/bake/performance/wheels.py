"""Turns the wheels of a single vehicle."""

import numpy as np

from ....core.perform.wheels import wheel_turns
from ....core.world.smoothing import at_frames
from ....core.world.take import Take
from ...ownership.transaction import Transaction
from ...rigs.keying import Keyed, curves_of
from ...rigs.parts import animated, check_editable, parts_of
from ...rigs.wheels import rolled_and_steered, turning, wheels_of
from ...scene.characters import Member
from ...scene.vehicles import hubs_of
from .stack import ADJUSTMENTS
from .tracks import Schedule, Track
from .writing import Performer

WIDEST_TURN = 1.0  # radians between two keys, so that motion blur turns a wheel the right way
WOBBLE = 0.002  # metres
SMALLEST = 0.02  # metres, of a wheel's radius


def write_wheels(
    member: Member, take: Take, row: int, scale: float, undo: Transaction
) -> Performer:
    """The Take is to be without the motion of any deck that carries it."""
    root, body, matrix = member.root, member.body, member.stance.matrix
    assert body.chassis
    performer = Performer(animated(parts_of(root)), Schedule.of(take, row), undo)
    hubs, track = hubs_of(root, matrix, body.feet, body.heading, scale), take.position[:, row]
    wheels = [
        (wheel, np.column_stack(wheel_turns(track, take.heading[:, row], hub, body.chassis)))
        for wheel, hub in zip(wheels_of(root), hubs, strict=True)
        if hub[2] > SMALLEST
    ]
    # One whose origin is off its hub must also be moved round in a circle.
    finest = (
        np.abs(np.diff(turns[:, 0])).max(initial=0)
        * max(1 / WIDEST_TURN, np.sqrt(wheel.lever / 8 / WOBBLE))
        for wheel, turns in wheels
    )
    each = int(max(finest, default=0)) + 1
    steps, schedule = np.arange((len(track) - 1) * each + 1) / each, performer.schedule
    values: dict[int, dict[str, np.ndarray]] = {}
    for wheel, turns in wheels:
        roll, steering = at_frames(turns, steps).T
        matrices = rolled_and_steered(roll, steering, matrix, body.heading)
        for channel, rows in turning(root, wheel, matrices).items():
            values.setdefault(channel.part, {})[channel.path] = rows
    for part, own in values.items():
        check_editable(root)
        frames = at_frames(schedule.frames, steps)
        keys = Keyed([curve for path in own for curve in curves_of(path, frames, own[path])])
        performer.stacks[part].open(root, set(own), False)
        performer.stacks[part].put(Track(ADJUSTMENTS, keys, [schedule.throughout("Wheels")]))
    return performer
