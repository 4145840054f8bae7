"""The only step that changes the file.

All that it adds is undone if it fails or is stopped. Only once all that is in place does it delete
what the last bake left, since a deletion cannot be undone.
"""

from math import inf
from typing import Any

import numpy as np

from ...core.nav.solids import Solids
from ...core.perform import Performance
from ...core.perform.berthed import Berthed
from ...core.perform.carried import own_motion
from ...core.world.messages import Level, Message
from ...core.world.take import Take
from ...core.world.work import Progress, Work
from .. import baked
from ..baked.store import store_messages, store_take
from ..ownership import Kind, Transaction
from ..rigs.parts import parts_of
from ..rigs.skeleton_map import main_armature, store_map
from ..scene.characters import Member
from ..scene.identities import store_identity
from ..scene.props import is_kept
from ..scene.read import FORMAT, Reading
from ..scene.roles import Roles
from .by_hand import hold_stance
from .changes import remember_scene
from .channels import channels_of
from .clearing import unbake, with_edited_keys
from .crowds.writing import Crowds, finish_crowds
from .duplicates import adopt_duplicates
from .faces import remove_face_strips, write_faces
from .film import Filming
from .motion import write_motion
from .performance import Performer, Schedule, finish_performances, write_performance, write_wheels
from .props import carriers_of, write_interactions
from .saddles import Saddles
from .scattering import write_scattered
from .sounds import write_sounds
from .stories import write_stories
from .vanishing import vanishing_channels

OLD_SHOTS = "The director is off, so the shots are those of an earlier bake. Press Film Again."


def write_take(
    scene: Any,
    reading: Reading,
    take: Take,
    performances: dict[int, Performance],
    cut_held_until: float = -inf,
    solids: Solids | None = None,
) -> Work[list[Message]]:
    """It returns the Take's messages, and the director's. `solids` are the set's, if at hand."""
    filming = Filming(scene, held_until=cut_held_until) if scene.offbook.use_director else None
    simulated = {row: member for row, member in enumerate(reading.members) if member.is_simulated}
    roots = [member.root for member in simulated.values()]
    with Transaction(scene) as undo:
        undo.amend_all(Kind.STAND_IN)
        adopt_duplicates([*roots, *(prop.root for prop in reading.props.values())], undo)
        sizes, motions = vanishing_channels(reading, take), {}
        performers: dict[int, Performer] = {}
        berthed, saddles = Berthed(reading.stage, take), Saddles(scene, reading, take)
        for done, row in enumerate(saddles.mounts_first(simulated)):
            yield Progress("Writing keys", done / len(simulated))
            if row in saddles.riders:
                yield from saddles.watch(list(performers.values()))
            member, position, lean = saddles.carried(row, berthed.lean(row))
            if member.figure:  # first, since it may free the place of the active action
                performers[row] = _perform(member, performances[row], Schedule.of(take, row), undo)
            elif member.body.chassis:
                own = own_motion(reading.stage, take)
                performers[row] = write_wheels(member, own, row, reading.scale, undo)
            pitch = performances[row].pitch if member.figure else np.zeros(take.clock.steps)
            poses = position, take.heading[:, row], pitch
            tilt = None if take.tilt is None else take.tilt[:, row]
            motions[member.root] = channels_of(
                member, *poses, take.clock, reading.scale, tilt, lean
            )
            write_motion(member.root, motions[member.root] | sizes.pop(member.root, {}), undo)
        moved = yield from write_interactions(scene, reading, berthed, performers, motions)
        props, carriers = list(moved | sizes), carriers_of(reading, take)
        for prop in props:
            write_motion(prop, moved.get(prop, {}) | sizes.get(prop, {}), undo, carriers[prop])
        yield from write_scattered(reading, take, undo)
        stale_faces = yield from write_faces(reading, take, performances, performers, undo)
        for performer in performers.values():
            performer.hush()
        finish_stories = write_stories(scene, reading, take, undo)
        write_sounds(scene, reading, take, performances, undo)
        crowds = Crowds(scene, reading, take, undo, solids)
        if filming:  # once the characters play, since it frames them as they do
            yield from filming.shoot(take, crowds.objects, undo)
        yield from crowds.write(filming.cut if filming else ())
        store_take(scene, take)
        undo.keep()

        remove_face_strips(stale_faces)
        finish_stories()
        finish_crowds(reading, crowds.objects, undo)
        finish_performances(performers.values())
        _unbake_retired(reading, props, undo)
        for obj, identity in reading.identities().items():
            store_identity(obj, identity)
        _store_skeleton_maps(reading, undo)
        scene.offbook.format = FORMAT
        if filming:
            filming.finish(undo)
        left = undo.commit()
    messages = [*take.messages, *reading.skipped_notes, *(filming.messages if filming else ())]
    messages += [*crowds.messages, *left]
    if scene.offbook.shots and not filming:
        messages.append(Message(Level.INFO, OLD_SHOTS))
    store_messages(scene, messages)
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    store_messages(scene, [], scene.offbook.blemishes)
    remember_scene(scene, reading)
    return messages


def _perform(
    member: Member, performance: Performance, schedule: Schedule, undo: Transaction
) -> Performer:
    assert member.figure is not None
    root, by_hand = member.root, member.by_hand
    performer = write_performance(root, member.figure, performance, schedule, undo, by_hand)
    if by_hand:
        hold_stance(member, by_hand, schedule.frames[0], undo)
    return performer


def _store_skeleton_maps(reading: Reading, undo: Transaction) -> None:
    for member in reading.members:
        if member.figure and member.figure.study.found:
            armature = main_armature(parts_of(member.root))
            if undo.owns(armature):  # or a stand-in would seem to have been changed by hand
                undo.amend(armature)
            store_map(armature, member.figure.study.found)


def _unbake_retired(reading: Reading, props: list[Any], undo: Transaction) -> None:
    """Those that this bake does not move, but for copies that the animator has set apart."""
    scene = undo.scene
    cast = {member.root for member in reading.members}.union(props)
    idle = [obj for obj in scene.objects if obj not in cast and baked.motion_of(obj)]
    if idle:
        roles, edited = Roles(scene), set(with_edited_keys(idle))
        free = [obj for obj in idle if not (obj in edited or is_kept(obj, reading.members))]
        adopt_duplicates((obj for obj in free if roles.role(obj) != "IGNORE"), undo)
        unbake([obj for obj in free if undo.owns(baked.motion_of(obj))], undo)
