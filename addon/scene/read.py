"""Reads a whole scene into a Stage."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...core.sim.run import check_size
from ...core.world.messages import Message, OffbookError
from ...core.world.stage import Stage
from ...core.world.work import Progress, Work
from ..rigs import RigCache
from . import slips
from .characters import Member, read_members
from .geometry import metres_per_unit, read_pieces
from .goals import GoalReader
from .roles import Roles
from .scenery import SET_ROLES, SetReader, set_objects
from .sounds import sound_messages
from .timeline import Timeline, at_frame, clock_of

FORMAT = 1
"""Of the settings that a scene stores."""


@dataclass(frozen=True, eq=False)
class Reading:
    stage: Stage
    members: list[Member]
    """In the order of the Stage's characters."""
    scale: float
    """Metres in one of the scene's units."""
    props: dict[int, Member]
    """By their place among the Stage's targets."""


def read_scene(scene: Any, plays: bool = True, cache: RigCache | None = None) -> Work[Reading]:
    """The Stage for the whole shot, or without `plays` for a set frozen at the current frame."""
    if scene.offbook.format > FORMAT:
        raise OffbookError("This scene was baked with a newer Offbook. Update the add-on.")
    roles, clock, scale = Roles(scene), clock_of(scene), metres_per_unit(scene)
    if not any(roles.role(root) == "AGENT" for root in roles.characters):
        raise OffbookError(
            "There is no agent in this scene. Select an object and set its Role to Agent, "
            "or use Walk Here."
        )
    check_size(len(roles.characters), clock.steps)
    yield Progress("Reading the scene", 0)
    timeline = Timeline(scene, clock, plays)
    messages: list[Message] = []
    depsgraph = _depsgraph_of(scene)
    with at_frame(scene, clock.first_frame) if plays else nullcontext():
        in_set = set_objects(roles)
        pieces = read_pieces(depsgraph, scale, _needed(roles, in_set))
        members = yield from read_members(
            roles, pieces, timeline, scale, scene.offbook.seed, cache or RigCache(), messages
        )
        set_reader = SetReader(roles, in_set, pieces, timeline, scale)
        goal_reader = GoalReader(roles, members, pieces, timeline, depsgraph, clock, scale)
        goals = [goal_reader.goals_of(m) if m.is_simulated else () for m in members]
        messages += slips.hidden_scenery_message(slips.hidden_scenery(scene, in_set))
        messages += slips.keyed_visibility([o for o in roles.objects if roles.role(o) in SET_ROLES])
        yield from timeline.play()
    characters = tuple(m.character(own, scale) for m, own in zip(members, goals, strict=True))
    stage = Stage(
        set_reader.scenery(), characters, goal_reader.targets(), clock, scene.offbook.seed
    )
    messages += [*set_reader.messages, *goal_reader.messages, *slips.oversized_set(stage)]
    messages += sound_messages(scene, members)
    return Reading(replace(stage, messages=tuple(messages)), members, scale, goal_reader.props)


def _depsgraph_of(scene: Any) -> Any:
    with bpy.context.temp_override(scene=scene, view_layer=slips.view_layer_of(scene)):
        depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    # A scene that was last evaluated while out of view has not told its objects where they are.
    for obj in depsgraph.objects:
        if obj.matrix_world != obj.original.matrix_world:
            obj.original.update_tag(refresh={"OBJECT"})
    depsgraph.update()
    return depsgraph


def _needed(roles: Roles, in_set: list[Any]) -> set[Any]:
    """The objects whose meshes matter: the set, the characters, and what goals point at."""
    goals = [goal for holder in roles.characters.values() for goal in holder.offbook.goals]
    targets = [each for goal in goals if goal.target for each in roles.family(goal.target)]
    return {*in_set, *roles.root_of, *targets}
