"""Writes what a character does over its other clips: gestures of the arms."""

from typing import Any

import numpy as np

from ...core.perform.names import words
from ...core.perform.sitting import seatedness_of
from ...core.perform.skeleton.slots import ARM, sided
from ...core.perform.uses import Layer, layers_of
from ...core.world.arrays import Floats
from ...core.world.take import Take
from ..ownership import Transaction
from ..rigs.keying import write_channel
from ..rigs.parts import bone_path, name_in, parts_of
from ..rigs.record import record_of
from ..rigs.study import Study
from ..scene.characters import Member
from ..scene.read import Reading
from .performance.layers import new_layer
from .performance.played import prepare
from .performance.strips import add_clip_strip

ARM_WORDS = {"shoulder", "clavicle", "arm", "upperarm", "forearm", "hand"}
LEG_WORDS = {"foot", "paw", "toe", "hoof"}
HEAD_WORDS = {"neck", "head"}


def write_gestures(reading: Reading, take: Take, frames: Floats, undo: Transaction) -> None:
    rows = {each.speaker for each in take.speeches} | {each.listener for each in take.speeches}
    rows |= {use.character for use in take.uses}
    for row, member in enumerate(reading.members):
        if row not in rows or not (member.figure and member.is_simulated):
            continue
        seated = seatedness_of(take, reading.stage, row)
        layers = layers_of(take, row, member.figure.clip_set, seated)
        for index, part in enumerate(parts_of(member.root)):
            if part.type == "ARMATURE" and record_of(part):
                for purpose, layer in layers.items():
                    _write_clip(member, index, part, purpose, layer, frames, undo)


def _write_clip(
    member: Member,
    part: int,
    armature: Any,
    purpose: str,
    layer: Layer,
    frames: Floats,
    undo: Transaction,
) -> None:
    assert member.figure is not None
    motion = prepare(member.figure.study, (purpose,)).motions[purpose]
    bones = tuple(bone_path(name, "") for name in _free_bones(armature, member.figure.study))
    values = {
        channel.path: rows
        for channel, rows in motion.values.items()
        if channel.part == part and channel.path.startswith(bones)
    }
    if values:
        with new_layer(armature, f"{purpose.title()} Over", values, undo) as (track, action):
            for path, rows in values.items():
                write_channel(action, path, np.linspace(0, motion.frames, len(rows)), rows)
            add_clip_strip(track, action, motion.frames, frames, layer.phase, layer.weight)


def _free_bones(armature: Any, study: Study) -> set[str]:
    """The arms, or on a creature that walks on those, the neck and the head."""
    if study.humanoid:
        controls = study.humanoid.nodes_of(sided("Shoulder", *ARM))
        own = [
            armature.data.bones[each.name] for each in controls if each.name in armature.data.bones
        ]
        fingers = (name_in(channel.path) for channel in study.humanoid.in_the_hands)
        return {*fingers, *(bone.name for top in own for bone in (top, *top.children_recursive))}
    for wanted in (ARM_WORDS, HEAD_WORDS):
        tops = [bone for bone in armature.data.bones if wanted & set(words(bone.name))]
        limbs = [[top, *top.children_recursive] for top in tops]
        names = {bone.name for limb in limbs for bone in limb}
        if names and not any(LEG_WORDS & set(words(name)) for name in names):
            return names
    return set()
