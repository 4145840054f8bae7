"""The only step that changes the file.

All that it adds is undone if it fails or is stopped. Only once all that is in place does it delete
what the last bake left, since a deletion cannot be undone.
"""

from contextlib import ExitStack
from math import inf
from typing import Any

import bpy
import numpy as np

from ...core.perform import Performance
from ...core.world.arrays import Floats
from ...core.world.messages import Level, Message
from ...core.world.take import Take
from ...core.world.work import Progress, Work
from .. import baked
from ..rigs.record import our_tracks
from ..scene.identities import store_identity
from ..scene.props import is_kept
from ..scene.read import FORMAT, Reading
from ..scene.roles import ancestors
from .by_hand import hold_stance
from .changes import remember_scene
from .channels import channels_of
from .crowds.writing import finish_crowds, write_crowds
from .filming.job import Filming
from .motion import remove_motion, tidy, write_motion
from .performance import (
    clear_performance,
    finish_performances,
    performance_edited,
    write_performance,
)
from .props import write_business
from .scattering import name_scattered, remove_scattered, scattered_in, write_scattered
from .sounds import name_speakers, remove_speakers, speakers_of, write_sounds
from .store import store_messages, store_take
from .stories import write_stories
from .vanishing import write_vanishing

OLD_SHOTS = "The director is off, so the shots are those of an earlier bake. Press Film Again."


def write_take(
    scene: Any,
    reading: Reading,
    take: Take,
    performances: dict[int, Performance],
    cut_held_until: float = -inf,
) -> Work[list[Message]]:
    """It returns the Take's messages, and the director's."""
    filming = Filming(scene, held_until=cut_held_until) if scene.offbook.use_director else None
    simulated = {row: member for row, member in enumerate(reading.members) if member.is_simulated}
    frames = take.clock.step_frames
    roots = [member.root for member in simulated.values()]
    voices = [*roots, *(scene.objects[crowd.character.name] for crowd in reading.stage.crowds)]
    old_speakers, old_scattered = speakers_of(voices), scattered_in(scene)
    with ExitStack() as undo:
        for done, (row, member) in enumerate(simulated.items()):
            yield Progress("Writing keys", done / len(simulated))
            pitch: Floats = np.zeros(take.clock.steps)
            if member.figure:
                # First, since it may free the place of the active action.
                write_performance(
                    member.root, member.figure, performances[row], frames, undo, member.by_hand
                )
                if member.by_hand:
                    hold_stance(member, member.by_hand, frames[0], undo)
                pitch = performances[row].pitch
            poses = take.position[:, row], take.heading[:, row], pitch
            tilt = None if take.tilt is None else take.tilt[:, row]
            channels = channels_of(member, *poses, take.clock, reading.scale, tilt)
            write_motion(member.root, channels, undo)
        props = yield from write_business(scene, reading, take, frames, undo)
        props += write_vanishing(reading, take, [*roots, *props], undo)
        yield from write_scattered(scene, reading, take, undo)
        finish_stories = write_stories(scene, reading, take, frames, undo)
        write_sounds(scene, reading, take, performances, undo)
        crowds = yield from write_crowds(scene, reading, take, undo)
        if filming:  # last, since it frames the characters as they now play
            yield from filming.shoot(take, crowds, undo)
        store_take(scene, take)
        undo.pop_all()

    finish_stories()
    finish_crowds(scene, reading, crowds)
    remove_speakers(old_speakers)
    name_speakers(speakers_of(voices))
    finish_performances(member.root for member in simulated.values() if member.figure)
    cast = {member.root for member in reading.members}.union(props)
    retired = [obj for obj in scene.objects if obj not in cast and baked.motion_of(obj)]
    edited = set(with_edited_keys(retired))
    unbake([obj for obj in retired if not (obj in edited or is_kept(obj, reading.members))])
    tidy([*roots, *props])
    remove_scattered(old_scattered)
    name_scattered(scene)
    for obj, identity in reading.identities().items():
        store_identity(obj, identity)
    scene.offbook.format = FORMAT
    if filming:
        filming.finish()
    messages = [*take.messages, *reading.skipped_notes, *(filming.messages if filming else ())]
    if scene.offbook.shots and not filming:
        messages.append(Message(Level.INFO, OLD_SHOTS))
    store_messages(scene, messages)
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    store_messages(scene, [], scene.offbook.blemishes)
    remember_scene(scene)
    return messages


def with_edited_keys(objects: list[Any]) -> list[Any]:
    performers = set(_performers_among(objects))
    return [
        obj
        for obj in objects
        if baked.is_edited(obj) or (obj in performers and performance_edited(obj))
    ]


def unbake(objects: list[Any]) -> None:
    """Take away all that bakes have written to some objects."""
    moved = [obj for obj in objects if baked.motion_of(obj)]
    performers = _performers_among(objects)
    bare = [obj for obj in moved if not baked.had_animation(obj)]
    with ExitStack() as undo:
        for obj in moved:
            remove_motion(obj, undo)
        undo.pop_all()
    for obj in performers:
        clear_performance(obj)
    for obj in bare:
        animation = obj.animation_data
        if animation and not (animation.action or animation.nla_tracks or animation.drivers):
            obj.animation_data_clear()
    tidy([])
    remove_speakers(speakers_of(objects))


def _performers_among(objects: list[Any]) -> list[Any]:
    """Found from the parts upwards, since Blender searches the whole file for children."""
    parts = {obj for obj in bpy.data.objects if our_tracks(obj)}
    wholes = {each for part in parts for each in ancestors(part) if baked.motion_of(each)}
    return [obj for obj in objects if obj in parts or obj in wholes]
