"""Agents and heroes, as the Stage's characters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ...core.acting.attitudes import walking_pace
from ...core.sim.performing import own_pace
from ...core.takes.parts import with_parts
from ...core.world.arrays import FLAT, Floats, turned
from ...core.world.feelings import Mood, strengths_soon
from ...core.world.interactions import as_point
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.spelling import noun_of, plain
from ...core.world.stage import Character, Goal, Stage, Text
from ...core.world.tracks import Locomotion, Track
from ...core.world.walks import WALKS, walk_number
from ...core.world.work import Progress, Work
from .. import baked
from ..baked.store import stored_take
from ..cast import KINDS
from ..rigs import Figure, RigCache, hips_of
from ..rigs.parts import animated, is_rider
from ..rigs.record import our_tracks, performance_edited
from ..spatial.geometry import Piece, joined, world_matrix
from ..spatial.stance import Stance, parent_space, stance_of, turn_of
from .bodies import Body, body_of, figure_of
from .by_hand import ByHand, read_by_hand
from .conflicts import check_movable, keyed_range
from .identities import identify
from .programs import program_settings_of
from .roles import Roles
from .texts import contents_of
from .timeline import Timeline, may_move

KIND_NOUNS = {kind.identifier: plain(kind.label) for kind in KINDS}


@dataclass(frozen=True, eq=False)
class Member:
    """One character of the scene, with all that writing its motion will need."""

    root: Any
    holder: Any
    """The object whose settings apply."""
    identity: int
    stance: Stance
    body: Body
    figure: Figure | None
    parent_spaces: Floats
    """At each step."""
    watched: Floats | None
    """For one that is not simulated: its rotation and the place of its feet, at each step."""
    by_hand: ByHand | None = None
    is_kept: bool = False
    """Whether it has baked motion that is locked or polished, which no bake may write over."""

    @property
    def is_simulated(self) -> bool:
        """Whether a bake writes its motion."""
        return self.watched is None

    @property
    def has_a_mind(self) -> bool:
        """One that is kept goes on playing its part, so that the others can play theirs."""
        return self.is_simulated or self.is_kept

    def character(self, goals: tuple[Goal, ...], scale: float) -> Character:
        body, settings = self.body, self.holder.offbook
        character = Character(
            self.identity,
            self.holder.name,
            body.feet,
            body.heading,
            body.radius,
            body.height,
            body.speed,
            body.top_speed,
            settings.step_height * scale,
            settings.max_slope,
            goals,
            clip_set=self.figure.clip_set if self.figure else None,
            noun=noun_for(self.holder),
            kind=KIND_NOUNS.get(self.holder.get("offbook_kind"), ""),
            locomotion=body.locomotion,
            length=body.length,
            story=text_of(settings.story),
            walk=walk_number(settings.walk.lower()),
            individuality=settings.individuality,
            mood=_mood_of(settings),
            seats=body.seats,
            chassis=body.chassis,
        )
        if self.has_a_mind:
            character = replace(
                character,
                by_hand=self.by_hand.ranges if self.by_hand else (),
                air_speed=body.air_speed,
                air_top_speed=body.air_top_speed,
                table=text_of(settings.table),
                program=text_of(settings.program),
                program_settings=program_settings_of(settings, scale),
            )
        if self.watched is None:
            return character
        turns = np.unwrap([turn_of(Matrix(matrix.tolist())) for matrix in self.watched])
        track = Track(
            self.watched[:, :3, 3] * scale, body.heading + turns - turn_of(self.stance.matrix)
        )
        if self.is_kept:
            return replace(character, track=track)
        # Its track is under its hips, which need not be under its middle.
        offset = turned(body.feet - track.position[0], -track.heading[0]) * FLAT
        seats = tuple(each._replace(point=as_point(each.point + offset)) for each in body.seats)
        start = {"position": track.position[0], "heading": track.heading[0]}
        return replace(character, **start, track=track, goals=(), seats=seats)


def _mood_of(settings: Any) -> Mood:
    return Mood(settings.feeling.lower(), settings.feeling_strength)


def noun_for(obj: Any) -> str:
    return plain(obj.offbook.noun) or noun_of(obj.name)


def text_of(block: Any) -> Text | None:
    return Text(block.name, contents_of(block)) if block else None


def read_members(
    roles: Roles,
    pieces: dict[Any, list[Piece]],
    timeline: Timeline,
    scale: float,
    seed: int,
    cache: RigCache,
    messages: list[Message],
) -> Work[list[Member]]:
    """In order of identity, so that renaming changes nothing."""
    identities = identify(list(roles.characters.values()))
    members = []
    for root, holder in sorted(roles.characters.items(), key=lambda pair: identities[pair[1]]):
        yield Progress("Measuring characters", 0)
        parts = [part for part in roles.parts(root) if roles.root_of[part] == root]
        triangles = joined([piece for part in parts for piece in pieces.get(part, [])])
        stance = stance_of(root)
        figure = figure_of(root, holder.offbook, parts, scale, cache)
        pace = own_pace(seed, identities[holder])
        if figure and figure.clip_set.is_person:
            felt = strengths_soon((), 0, _mood_of(holder.offbook), 0)
            pace *= WALKS[holder.offbook.walk.lower()].pace * walking_pace(felt)
        body = body_of(root, holder.offbook, stance.matrix, figure, triangles, scale, pace)
        is_hero = roles.role(root) == "HERO"
        watched, by_hand, is_kept = None, None, False
        if is_hero or _is_left_alone(root, holder, parts, body, scale, cache, messages):
            is_kept = baked.motion_of(root) is not None
            bulk = max(parts, key=lambda part: sum(len(p.local) for p in pieces.get(part, [])))
            watched = timeline.watch(
                baked_feet(root, stance, body, scale)
                if is_kept
                else _keyed_feet(root, bulk, stance, body, triangles, scale)
            )
        else:
            check_movable(roles, root)
            messages += figure.messages if figure else ()
        if watched is None or (is_kept and not is_hero):
            by_hand = read_by_hand(root, holder, stance, body, timeline.clock, scale)
        moving_parent = watched is None and root.parent is not None and may_move(root.parent)
        spaces = timeline.watch(lambda root=root: parent_space(root), moving_parent)  # type: ignore[misc]
        identity = identities[holder]
        members.append(
            Member(root, holder, identity, stance, body, figure, spaces, watched, by_hand, is_kept)
        )
    return members


def with_mounts(
    characters: tuple[Character, ...], members: list[Member], roles: Roles
) -> tuple[Character, ...]:
    """An agent that is parented to a character begins on it."""
    rows = {member.root: row for row, member in enumerate(members)}
    found = list(characters)
    for row, member in enumerate(members):
        if member.is_simulated and is_rider(member.root):
            mount = rows.get(roles.root_of.get(member.root.parent))
            if mount is not None and not characters[mount].seats:
                raise OffbookError(
                    f'{member.holder.name} is a child of "{characters[mount].name}", which has no '
                    'back to ride on. Clear its parent, or give that an empty called "Seat".',
                    member.holder.name,
                )
            if mount is not None:  # wherever the last bake has left the two
                at, heading = characters[mount].position, characters[mount].heading
                found[row] = replace(characters[row], mount=mount, position=at, heading=heading)
    return tuple(found)


def with_kept_parts(stage: Stage, scene: Any, members: list[Member]) -> Stage:
    """Those who are kept get what the last bake has them do. Call once the Stage is whole."""
    if not (rows := {row for row, member in enumerate(members) if member.is_kept}):
        return stage
    try:
        last = stored_take(scene)
    except OffbookError:  # baking again is the remedy for a damaged take
        last = None
    return with_parts(stage, last, rows)


def _is_left_alone(
    root: Any,
    holder: Any,
    parts: list[Any],
    body: Body,
    scale: float,
    cache: RigCache,
    messages: list[Message],
) -> bool:
    """Whether an agent's motion is already settled: locked, polished, or keyed by hand."""
    name = holder.name
    if baked.is_edited(root) or (
        any(map(our_tracks, animated(parts))) and performance_edited(root, cache)
    ):
        text = (
            f"{name}'s baked keys were edited by hand, so it was kept as if locked. "
            "Clear it to let Offbook move it again."
        )
    elif holder.offbook.lock_motion and baked.motion_of(root):
        text = f"{name} is locked, so it keeps its last bake whatever has changed since."
        messages.append(Message(Level.INFO, text, name))
        return True
    elif not holder.offbook.hand_ranges and (
        keyed_range(root, "location", (0, 1)) * max(parent_space(root).to_scale()) * scale
        > 2 * body.radius
    ):
        text = (
            f"{name} has location keys of its own, so it follows them and not its goals. "
            "Delete them, make it a Hero, or say under By Hand when they apply."
        )
    else:
        return False
    messages.append(Message(Level.WARNING, text, name))
    return True


def baked_feet(root: Any, stance: Stance, body: Body, scale: float) -> Callable[[], Any]:
    """A function that gives the root's rotation, placed where a Take would have its feet."""
    # A flier tilts about its middle, and a walker about its feet.
    lift = Vector((0, 0, body.height / 2 / scale * (body.locomotion != Locomotion.WALK)))
    pivot = stance.matrix.inverted_safe() @ (Vector((body.feet / scale).tolist()) + lift)

    def on_the_ground() -> Any:
        matrix = world_matrix(root).copy()
        matrix.translation = matrix @ pivot - lift
        return matrix

    return on_the_ground


def _keyed_feet(
    root: Any, bulk: Any, stance: Stance, body: Body, triangles: Floats, scale: float
) -> Callable[[], Any]:
    """The same for one that is animated by hand: at the ground under its body."""
    hips = hips_of(root)
    if hips is None:
        feet = stance.matrix.inverted_safe() @ Matrix.Translation((body.feet / scale).tolist())
        # The keys may be on the largest part, under a root that stays where it is.
        to_root = world_matrix(bulk).inverted_safe() @ world_matrix(root)
        return lambda: world_matrix(bulk) @ to_root @ Matrix.Translation(feet.translation)
    armature, bone = hips[0], hips[0].pose.bones[hips[1]]
    lowest = triangles[:, :, 2].min() if len(triangles) else body.feet[2]
    leg = (armature.matrix_world @ bone.head).z - lowest / scale

    def under_hips() -> Any:
        matrix = world_matrix(root)
        matrix.translation = armature.matrix_world @ bone.head
        matrix.translation.z -= leg
        return matrix

    return under_hips
