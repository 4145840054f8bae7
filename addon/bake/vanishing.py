"""Keys that scale what was consumed to nothing, as part of its baked motion."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.world.arrays import Mask
from ...core.world.clock import STEP
from ...core.world.curves import Keys
from ...core.world.take import Take
from .. import baked
from ..scene.read import Reading

CUT = 0.004
"""Seconds. A slow shrinking would send a thing flying to its origin, which may be far off."""
SIZE = "delta_scale"


def vanishing_channels(reading: Reading, take: Take) -> dict[Any, dict[str, Keys]]:
    """By object, for those that come or go."""
    channels = {}
    for obj, present in _comings_and_goings(reading, take):
        changes = np.flatnonzero(np.diff(present)) + 1
        steps = np.append(0, changes.repeat(2))
        seconds = steps * STEP - np.append(0, np.tile([CUT, 0], len(changes)))
        shown = present[steps - np.append(0, np.tile([1, 0], len(changes)))]
        sizes = np.outer(shown, baked.unbaked(obj, SIZE))
        keys = Keys(np.array([take.clock.frame(each) for each in seconds]), sizes, 0 * sizes)
        channels[obj] = {SIZE: keys}
    return channels


def _comings_and_goings(reading: Reading, take: Take) -> Iterator[tuple[Any, Mask]]:
    """The objects that are not always there, and the steps at which they are."""
    for row, member in enumerate(reading.members):
        if member.is_simulated and take.present is not None and not take.present[:, row].all():
            yield member.root, take.present[:, row]
    for entity, step in take.destroyed:
        prop = reading.props.get(entity - len(reading.stage.casting))
        if prop and not prop.is_kept:
            yield prop.root, np.arange(max(take.clock.steps, step + 1)) < max(step, 1)
