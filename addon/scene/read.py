"""Reads a whole scene into a Stage."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...core.sim.run import check_size
from ...core.world.messages import Message, OffbookError
from ...core.world.stage import Stage
from ...core.world.work import Progress, Work
from .. import baked
from ..rigs import RigCache
from ..spatial.geometry import metres_per_unit, read_pieces
from . import slips
from .animated import Animated, check_rigs_play, find_animated
from .characters import Member, read_members, text_of, with_kept_parts, with_mounts
from .crowds.reading import CrowdReader, CrowdSource, check_crowd_size
from .emitters import EmitterReader, Scattered
from .following import Follower
from .goals import GoalReader
from .ground import GroundReader
from .groups import DirectionReader, WatchedLens, directs_crowds
from .identities import identify
from .libraries import check_libraries
from .loose import LooseThings
from .notes import with_notes
from .props import edited_props, is_kept
from .render_view import RenderView
from .roles import AREAS, Roles, ancestors
from .scenery import SetReader
from .sounds import sound_messages
from .stories.reading import dress
from .tables import table_sound_messages
from .targets import TargetReader
from .texts import text_messages
from .timeline import Timeline, clock_of, playing, run_up
from .vanished import at_full_size
from .vehicles import read_lanes, with_lanes
from .visibility import SET_ROLES, RenderedRoles
from .volumes import VolumeReader, VolumeWatcher

FORMAT = 3
"""Of the settings and the bake that a scene stores."""


def check_format(scene: Any) -> None:
    if scene.offbook.format > FORMAT:
        raise OffbookError("This scene was baked with a newer Offbook. Update the add-on.")


@dataclass(frozen=True, eq=False)
class Reading:
    stage: Stage
    members: list[Member]
    """In the order of the Stage's characters."""
    scale: float
    """Metres in one of the scene's units."""
    props: dict[int, Member]
    """By their place among the Stage's targets."""
    objects: list[Any]
    """The object that each of the Stage's targets is."""
    crowds: list[CrowdSource]
    """In the order of the Stage's."""
    scattered: dict[int, Scattered]
    """By their place among the Stage's targets, where they come last."""
    skipped_notes: tuple[Message, ...] = ()
    """Apart from the Stage's messages, which a Take keeps when the notes have changed."""

    def identities(self) -> dict[Any, int]:
        """Of every object that the Stage knows by one."""
        targets = (target.identity for target in self.stage.targets)
        return (
            dict(zip(self.objects, targets, strict=False))
            | {each.emitter: each.identity for each in self.scattered.values() if each.emitter}
            | {each.obj: each.crowd.character.identity for each in self.crowds}
            | {each.holder: each.identity for each in self.members}
        )


def read_scene(scene: Any, plays: bool = True, everything: bool = False) -> Work[Reading]:
    """The Stage for the whole shot, or without `plays` for a set frozen at the current frame.

    With `everything`, each object is a target even if nothing refers to it yet.
    """
    check_format(scene)
    check_libraries(scene)
    roles, clock, scale = RenderedRoles(scene), clock_of(scene), metres_per_unit(scene)
    acting = {"AGENT", "HERO"} if scene.offbook.use_director else {"AGENT"}
    has_a_cast = roles.crowds or any(roles.role(root) in acting for root in roles.characters)
    # A script's scene may be an empty place, with or without a voice over it.
    may_be_empty = scene.offbook.story and scene.offbook.use_story_length
    if not (has_a_cast or (may_be_empty and plays and not everything)):
        raise OffbookError(_why_nobody_acts(roles))
    check_size(len(roles.characters), clock.steps)
    check_crowd_size(roles.crowds, clock.steps)
    yield Progress("Reading the scene", 0)
    cache = RigCache()
    messages = roles.messages()
    with playing(scene) if plays else ExitStack() as undo:
        view, in_set = RenderView(scene, undo), roles.set_objects()
        marks = _marks(roles)
        view.show({*in_set, *marks, *_bodies(roles)})
        depsgraph, animated = depsgraph_of(scene), Animated()
        if plays:
            check_rigs_play(in_set)
            scene.frame_set(clock.first_frame)
        view.shape([*in_set, *marks], scale)
        if plays:
            animated = find_animated(scene, depsgraph, clock.first_frame, [*in_set, *marks])
            yield from run_up(scene, animated, clock.first_frame)
        timeline = Timeline(scene, clock, animated, plays)
        undo.enter_context(at_full_size(scene))
        semantics = dress(scene, roles, depsgraph, scale, cache, everything, messages)
        needs_everything = everything or _may_name_anything(scene, roles)
        needed = set(roles.objects) if needs_everything else _needed(roles, in_set)
        pieces = read_pieces(depsgraph, scale, needed, view.renders)
        loose = LooseThings(roles, pieces, scale)
        loose.free_tucked_chairs()
        loads = loose.free_loads(semantics)
        in_set = [obj for obj in in_set if roles.role(obj) in SET_ROLES]  # some are now props
        members = yield from read_members(
            roles, pieces, timeline, scale, scene.offbook.seed, cache, messages
        )
        followed = [
            obj for obj in in_set if obj in roles.background or not _is_to_be_cleared(obj, members)
        ]
        follower = Follower(followed, pieces, view, animated, depsgraph, clock.steps, scale)
        if follower.is_needed:
            timeline.tell(follower.look)
        set_reader = SetReader(roles, in_set, follower, depsgraph, scale)
        ground_reader = GroundReader(timeline, view, depsgraph, scale)
        ground_reader.read(roles, in_set, follower)
        messages += [*follower.messages, *ground_reader.messages]
        targets = TargetReader(roles, members, pieces, timeline, depsgraph, clock.steps, scale)
        if needs_everything:
            targets.read_everything()
        emitters = EmitterReader(roles, timeline, depsgraph, scale)
        goal_reader = GoalReader(roles, targets, clock, scale)
        goals = [goal_reader.goals_of(m.holder) if m.has_a_mind else () for m in members]
        for obj in loads:
            targets.index_of(obj)
        volume_reader = VolumeReader(scene, depsgraph, scale)
        volumes = [volume_reader.volume_of(m.holder, m.body.locomotion) for m in members]
        crowd_reader = CrowdReader(scene, depsgraph, clock, scale, cache)
        crowds = yield from crowd_reader.read(roles, goal_reader)
        direction = DirectionReader(scene, roles, targets, depsgraph)
        crowds = [replace(each, crowd=direction.planned(each.obj, each.crowd)) for each in crowds]
        inside = [m.holder for m, own in zip(members, volumes, strict=True) if own is not None]
        inside += [each.obj for each in crowds if each.crowd.character.volume is not None]
        watcher = VolumeWatcher(inside, timeline, depsgraph, scale)
        lanes = read_lanes(roles, depsgraph, scale, messages)
        lens = WatchedLens(scene, roles, members, timeline, depsgraph, scale)
        messages += [*crowd_reader.messages, *direction.messages]
        yield from timeline.play(view.refresh)
    characters = tuple(
        watcher.with_track(replace(member.character(own, scale), volume=volume), member.holder)
        for member, own, volume in zip(members, goals, volumes, strict=True)
    )
    identities = identify(list({*roles.objects, *targets.objects}))
    stage = Stage(
        set_reader.scenery(),
        with_mounts(characters, members, roles),
        targets.targets(identities),
        clock,
        scene.offbook.seed,
        crowds=tuple(
            replace(each.crowd, character=watcher.with_track(each.crowd.character, each.obj))
            for each in crowds
        ),
        ground=ground_reader.zones(),
        markers=tuple((each.name, clock.seconds(each.frame)) for each in scene.timeline_markers),
        story=text_of(scene.offbook.story),
        semantics=semantics,
    )
    stage = with_lanes(direction.add_to(stage, lens), lanes)
    messages += [*goal_reader.messages, *slips.oversized_set(stage)]
    messages += sound_messages(scene, members)
    messages += slips.shared_characters(scene, [m.root for m in members if m.is_simulated])
    stage, skipped = with_notes(stage, scene, members, [source.obj for source in crowds], scale)
    stage, scattered = emitters.add_to(stage, identities)
    messages += edited_props(targets.props.values())
    messages += [*emitters.messages, *table_sound_messages(stage), *text_messages(scene)]
    stage = with_kept_parts(replace(stage, messages=tuple(messages)), scene, members)
    return Reading(
        stage, members, scale, targets.props, targets.objects, crowds, scattered, skipped
    )


def _why_nobody_acts(roles: RenderedRoles) -> str:
    if roles.left_out:
        return (
            f"{roles.left_out[0].name} does not render, and nobody else is here to act. Enable "
            "it in renders, and include its collection in a view layer."
        )
    return (
        "There is no agent in this scene. Select an object and set its Role to Agent, "
        "or use Walk Here."
    )


def _bodies(roles: RenderedRoles) -> list[Any]:
    """What renders of the characters and the props, and the rigs that move them."""
    props = (obj for obj in roles.objects if roles.role(obj) == "PROP")
    parts = (*roles.root_of, *props)
    return [obj for obj in parts if roles.renders(obj) or obj.type in {"ARMATURE", "EMPTY"}]


def _marks(roles: Roles) -> list[Any]:
    """Places, paths, volumes and goals, which count whether or not they render."""
    marks = {obj for obj in roles.objects if roles.role(obj) in {*AREAS, "PASSAGE", "LANE"}}
    for holder in (*roles.characters.values(), *roles.crowds):
        marks.add(holder.offbook.volume)
        for goal in holder.offbook.goals:
            marks.update([goal.target, *(goal.stops.all_objects if goal.stops else ())])
    marks.update(roles.crowds)
    return [obj for obj in roles.objects if obj in marks and obj not in roles.root_of]


def _is_to_be_cleared(obj: Any, members: list[Member]) -> bool:
    """Whether it has only an earlier bake's motion, as a prop or an agent that is so no longer."""
    return any(
        baked.motion_of(each) and not is_kept(each, members) for each in (obj, *ancestors(obj))
    )


def _may_name_anything(scene: Any, roles: Roles) -> bool:
    """Whether a text or a style may refer to objects that no goal points at."""
    settings = [obj.offbook for obj in roles.objects]
    has_text = any(each.table or each.story or each.program for each in settings)
    has_style = any(goal.kind == "STYLE" for each in settings for goal in each.goals)
    return bool(scene.offbook.story) or has_text or has_style or directs_crowds(scene, roles)


def depsgraph_of(scene: Any) -> Any:
    with bpy.context.temp_override(scene=scene, view_layer=slips.view_layer_of(scene)):
        depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    # A scene that was last evaluated while out of view has not told its objects where they are.
    for obj in depsgraph.objects:
        if obj.matrix_world != obj.original.matrix_world:
            obj.original.update_tag(refresh={"OBJECT"})
    depsgraph.update()
    return depsgraph


def _needed(roles: Roles, in_set: list[Any]) -> set[Any]:
    """The objects whose meshes matter: the set, the characters, the props and goals' targets."""
    holders = [*roles.characters.values(), *roles.crowds]
    goals = [goal for holder in holders for goal in holder.offbook.goals]
    targets = [each for goal in goals if goal.target for each in roles.family(goal.target)]
    props = [obj for obj in roles.objects if roles.role(obj) == "PROP"]
    return {*in_set, *roles.root_of, *targets, *props}
