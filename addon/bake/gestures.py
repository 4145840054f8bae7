"""Writes what a character does over its other clips: gestures of the arms."""

from functools import partial
from typing import Any

from ...core.perform.memo import MEMO, digest_of
from ...core.perform.names import words
from ...core.perform.sitting import seatedness_of
from ...core.perform.skeleton.slots import ARM, sided
from ...core.perform.uses import layers_of
from ...core.world.take import Take
from ..rigs.parts import bone_path, is_armature, name_in
from ..rigs.study import Study
from ..scene.read import Reading
from .performance import Performer
from .performance.played import prepare
from .performance.tracks import Timing, clip_track

ARM_WORDS = {"shoulder", "clavicle", "arm", "upperarm", "forearm", "hand"}
LEG_WORDS = {"foot", "paw", "toe", "hoof"}
HEAD_WORDS = {"neck", "head"}


def write_gestures(reading: Reading, take: Take, performers: dict[int, Performer]) -> None:
    rows = {each.speaker for each in take.speeches} | {each.listener for each in take.speeches}
    rows |= {use.character for use in take.uses}
    for row, performer in performers.items():
        if row not in rows or not (figure := reading.members[row].figure):
            continue
        layers = layers_of(take, row, figure.clip_set, seatedness_of(take, reading.stage, row))
        for purpose, layer in layers.items():
            clip = figure.clip_set.clip(purpose)
            motion = prepare(figure.study, (purpose,)).motions[purpose]
            assert clip is not None
            timing = Timing(motion.frames, clip.loops, layer.phase, layer.weight)
            _write_clip(performer, figure.study, purpose, timing)


def _write_clip(performer: Performer, study: Study, purpose: str, timing: Timing) -> None:
    played, schedule = prepare(study, (purpose,)), performer.schedule
    for part, stack in performer.playing().items():
        if not is_armature(stack.part):
            continue
        free = tuple(bone_path(name, "") for name in _free_bones(stack.part, study))
        others = frozenset(each.path for each in played.channels if not each.path.startswith(free))
        if (keys := played.keys(purpose, part, others)).curves:
            laying_out = partial(clip_track, f"{purpose.title()} Over", keys, timing, schedule)
            stack.put(MEMO.get((keys, digest_of(timing), schedule.digest), laying_out))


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
