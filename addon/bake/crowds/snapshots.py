"""Poses a model, and takes down its bones, and whatever of its surface they do not account for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ....core.perform.crowd.pose_cache import Snapshot
from ....core.perform.crowd.skinning import Posed, Skin
from ....core.world.arrays import Floats, transform
from ....core.world.messages import OffbookError
from ....core.world.work import Work
from ...baked.crowd_data import Store
from ...rigs.parts import Channel
from ...rigs.stand_in import StandIn, stand_in
from ...scene.crowds.actors import Actor
from .binding import bind
from .meshes import fill_from, world_points

WITHIN = 0.002  # of the body's larger measure: how far its bones alone may leave a vertex off
TRIED_EVERY = 12  # snapshots. If the bones account for all of those, the rest are not looked at.


def tolerance_of(actor: Actor) -> float:
    return WITHIN * max(actor.body.height, actor.body.length)


def take_snapshots(
    store: Store, actor: Actor, wanted: list[Snapshot]
) -> Work[tuple[Skin, list[Posed]]]:
    """Those that have been taken before are not taken again."""
    taken = actor.taken
    if missing := [each for each in dict.fromkeys(wanted) if each not in taken.poses]:
        values = _values(actor, missing)
        with _standing_in(store, actor) as rig:
            yield from _take(rig, actor, missing, values)
    assert taken.binding
    return taken.binding.skin, [taken.poses[each] for each in wanted]


def mesh_of(store: Store, actor: Actor) -> Any:
    """All its parts as one, with the vertices of its Skin."""
    with _standing_in(store, actor) as rig:
        return fill_from(store.mesh("Model"), rig)


@contextmanager
def _standing_in(store: Store, actor: Actor) -> Iterator[StandIn]:
    with store.undo.adding(), actor.parts() as parts, stand_in(parts, actor.matrix) as rig:
        yield rig


def _take(
    rig: StandIn, actor: Actor, snapshots: list[Snapshot], values: dict[Channel, Floats]
) -> Work[None]:
    def show(row: int) -> None:
        rig.pose({channel: rows[row] for channel, rows in values.items()})

    yield None
    matrices = rig.sample(values)
    show(0)
    skin, nodes, unbound = actor.taken.binding = actor.taken.binding or bind(rig, actor)
    bones = (actor.space @ matrices[:, nodes] @ unbound)[:, :, :3]
    posed = [Posed(each) for each in np.broadcast_to(bones, (len(snapshots), *bones.shape[1:]))]
    layer, within = rig.show_as_rendered(), tolerance_of(actor)

    def corrections(row: int) -> Floats:
        show(row)
        points = transform(actor.space, world_points(layer))
        if len(points) != len(skin.points):
            raise OffbookError(
                f'"{actor.name}" has a different number of vertices in each pose. Apply the '
                "modifiers that come after its Armature, or move them before it.",
                actor.name,
            )
        return (points - skin.surfaces([posed[row]])[0]).astype(np.float32)

    # A blink could fall between any two that are tried.
    is_off = any(c.identity() is None and np.ptp(rows, axis=0).any() for c, rows in values.items())
    for row in range(0, len(snapshots), TRIED_EVERY):
        yield None
        is_off = is_off or bool(np.abs(corrections(row)).max() > within)
    for row in range(len(snapshots)) if is_off else ():
        yield None
        posed[row] = posed[row]._replace(corrections=corrections(row))
    actor.taken.poses.update(zip(snapshots, posed, strict=True))


def _values(actor: Actor, snapshots: list[Snapshot]) -> dict[Channel, Floats]:
    """A row for each snapshot. Each motion is sampled once, at all its phases."""
    values: dict[Channel, Floats] = {}
    for key, motion in actor.motions_for(snapshots).items():
        own = {row: s.phase for row, s in enumerate(snapshots) if (s.purpose, s.mood) == key}
        phases = {row: phase for row, phase in own.items() if phase is not None}
        mean, sampled = motion.mean_pose().values, motion.at(np.array(list(phases.values())))
        for channel, rows in sampled.items():
            column = values.setdefault(channel, np.zeros((len(snapshots), rows.shape[1])))
            column[list(own)] = mean[channel]
            column[list(phases)] = rows
    return values
