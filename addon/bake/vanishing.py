"""Keys that scale to nothing what is offstage or was consumed, as part of its baked motion."""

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
    shown = _carried_off(take)
    for entity, step in take.destroyed:
        index = entity - len(reading.stage.casting)
        is_whole = np.arange(max(take.clock.steps, step + 1)) < max(step, 1)
        is_whole[: take.clock.steps] &= shown.get(index, True)
        shown[index] = is_whole
    for index, present in shown.items():
        prop = reading.props.get(index)
        if prop and not prop.is_kept:
            yield prop.root, present


def _carried_off(take: Take) -> dict[int, Mask]:
    """By target, of the props that are carried offstage: the steps at which each shows."""
    shown: dict[int, Mask] = {}
    for each in sorted(take.handovers, key=lambda each: each.step):
        present = shown.setdefault(each.prop, np.ones(take.clock.steps, dtype=bool))
        present[each.step :] = True
        if each.taker is not None and take.present is not None:
            present[each.step :] = take.present[each.step :, each.taker]
    return {index: present for index, present in shown.items() if not present.all()}
