"""The characters of a crowd's cast collection, measured."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....core.acting import played_under
from ....core.perform.crowd.driver import STEERING, wheel_clips
from ....core.perform.crowd.pose_cache import Snapshot
from ....core.perform.crowd.skinning import Posed, Skin
from ....core.perform.rotations import level_axes
from ....core.world.arrays import Floats, Ints, Mask
from ....core.world.clips import ClipSet, Skeleton
from ....core.world.crowds import Model
from ....core.world.feelings import Mood
from ....core.world.messages import Message, OffbookError
from ....core.world.tracks import Locomotion
from ...rigs import Figure, RigCache
from ...rigs.acted import acted, felt
from ...rigs.motion import LEAST_SAMPLES, Motion, harmonise
from ...rigs.parts import Channel, instances_rig, parts_of
from ...rigs.stand_in import stand_in
from ...rigs.study import Study
from ...rigs.wheels import rolled_and_steered, turning, wheels_of
from ...spatial.geometry import world_matrix
from ...spatial.stance import stance_of
from ..bodies import Body, body_of, figure_of
from ..roles import BODY_TYPES, CHARACTER_ROLES, Roles
from ..vehicles import hubs_of

MOST_MODELS = 64
MOST_CAST_TRIANGLES = 400_000  # in a whole cast, since each model is kept in hundreds of poses


class Binding(NamedTuple):
    skin: Skin
    nodes: Ints
    """Of its stand-in: those that are the skin's bones."""
    unbound: Floats
    """For each, the inverse of the matrix at which it is bound."""


@dataclass(eq=False)
class Taken:
    """What is known of a model so far."""

    binding: Binding | None = None
    poses: dict[Snapshot, Posed] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Actor:
    """A model, with all that is needed to take its snapshots."""

    name: str
    weight: float
    triangles: int
    body: Body
    clip_set: ClipSet
    matrix: Any
    """Of its root, where `body` was measured."""
    scale: float
    """Metres in one of its units."""
    parts: Callable[[], AbstractContextManager[list[Any]]]
    motions: Callable[[list[str]], list[Motion]]
    """For some purposes, all with the same channels."""
    taken: Taken = field(default_factory=Taken)
    wardrobe: "Wardrobe | None" = None
    """What its members wear in a bake, in place of its own mesh."""
    study: Study | None = None

    def motions_for(self, snapshots: list[Snapshot]) -> dict[tuple[str, Mood | None], Motion]:
        """By purpose and mood. A humanoid acts what it has no clip for over its idle."""
        wanted = list(dict.fromkeys((each.purpose, each.mood) for each in snapshots))
        under = {each: played_under(self.clip_set, each) for each, _ in wanted}
        purposes = list(dict.fromkeys(under.values()))
        own = dict(zip(purposes, self.motions(purposes), strict=True))
        motions = []
        for purpose, mood in wanted:
            motion = own[under[purpose]]
            if self.study and under[purpose] != purpose:
                motion = acted(self.study, purpose, motion)
            elif self.study and mood:
                motion = felt(self.study, mood, purpose, motion)
            motions.append(motion)
        return dict(zip(wanted, harmonise(motions, (), Channel.identity), strict=True))

    @property
    def skeleton(self) -> Skeleton | None:
        return self.clip_set.strides.skeleton if self.clip_set.strides else None

    @property
    def joint_nodes(self) -> Ints:
        """Among its stand-in's, those of its skeleton's joints."""
        if not (self.skeleton and self.study and (controls := self.study.controls)):
            return np.zeros(0, dtype=int)
        return controls.nodes[controls.joints[: len(self.skeleton.slots)]]

    @property
    def space(self) -> Floats:
        """From the world to its own: in metres, facing +X, and on the origin."""
        matrix, into = np.eye(4), level_axes(self.body.heading).T
        matrix[:3, :3], matrix[:3, 3] = into * self.scale, -into @ self.body.feet
        return matrix

    @property
    def model(self) -> Model:
        body = self.body
        speeds = body.speed, body.top_speed
        sizes = body.radius, body.height
        return Model(
            *sizes, *speeds, self.weight, self.clip_set, body.length, body.seats, body.chassis
        )


class Wardrobe(NamedTuple):
    """Numbered looks whose vertices are all among one model's, so that they share its snapshots."""

    whole: Actor
    deal: Callable[[Ints], Ints]
    """The look of each of a crowd's rows, from their models."""
    dress: Callable[[Any, int], Ints]
    """Fills an empty mesh with a look, and says which of the whole's vertices it has."""
    top: Callable[[int], Mask]
    """Which of a look's faces a team's colour goes on."""


class Sizing(NamedTuple):
    """The settings that a body is worked out from: a model's own, or else its crowd's."""

    locomotion: set[str]
    speed: float = 0.0
    radius: float = 0.0
    height: float = 0.0
    forward: str = "AUTO"
    turning_circle: float = 0.0


def read_cast(
    crowd: Any,
    scene: Any,
    scale: float,
    cache: RigCache,
    messages: list[Message],
    setting: str = "cast",
) -> list[Actor]:
    """From the collection that one of a crowd's settings names."""
    collection, name, label = getattr(crowd.offbook, setting), crowd.name, setting.title()
    if crowd in collection.all_objects[:]:
        raise OffbookError(
            f'"{name}" is inside its own {label}, "{collection.name}". Put the characters in a '
            "collection of their own.",
            name,
        )
    characters = [each for each in cast_of(scene, collection) if each[1].offbook.cast_weight > 0]
    if not 0 < len(characters) <= MOST_MODELS:
        raise OffbookError(
            f'The {label} of "{name}", "{collection.name}", has {len(characters)} characters with '
            f"a Weight above zero. Give it from 1 to {MOST_MODELS}, or clear {label} to use "
            "Offbook's.",
            name,
        )
    figures = [figure_of(parts[0], own.offbook, parts, scale, cache) for parts, own in characters]
    weights = [holder.offbook.cast_weight for _, holder in characters]
    usual = weights.index(max(weights))
    ways = _ways_of(crowd, characters[usual][1], figures[usual])
    actors = []
    for (parts, holder), figure in zip(characters, figures, strict=True):
        messages += figure.messages if figure else ()
        own = holder.offbook
        sizing = Sizing(ways, crowd.offbook.speed or own.speed, own.radius, own.height, own.forward)
        sizing = sizing._replace(turning_circle=crowd.offbook.turning_circle or own.turning_circle)
        actors.append(actor_of(parts, holder, figure, scale, sizing))
    if (triangles := sum(actor.triangles for actor in actors)) > MOST_CAST_TRIANGLES:
        heaviest = max(actors, key=lambda actor: actor.triangles).name
        raise OffbookError(
            f'The {label} of "{name}" has {triangles:,} triangles, and the limit is '
            f'{MOST_CAST_TRIANGLES:,}. Use lighter models, beginning with "{heaviest}".',
            name,
        )
    return actors


def _ways_of(crowd: Any, usual: Any, figure: Figure | None) -> set[str]:
    """All members get about as the crowd's settings say, or else as its commonest model does."""
    guess = figure.study.locomotion if figure else Locomotion.WALK
    return crowd.offbook.locomotion or usual.offbook.locomotion or {str(way.name) for way in guess}


def cast_of(scene: Any, collection: Any) -> list[tuple[list[Any], Any]]:
    """Each character's parts, and the one among them whose settings apply."""
    listed = set(collection.all_objects)
    tops = [obj for obj in listed if obj.parent not in listed]
    objects = {part for top in tops for part in parts_of(top)}
    roles = Roles(scene, sorted(objects, key=lambda obj: obj.name))
    rigs = [obj for obj in roles.objects if obj.type == "ARMATURE"]
    roots = {roles.whole_of(rig) for rig in rigs}
    used = {part for root in roots for part in roles.parts(root)}
    used |= {bone.custom_shape for rig in rigs if rig.pose for bone in rig.pose.bones}
    for top in tops:
        family = roles.family(top)
        shown = [each for each in family if not each.hide_render]
        has_body = any(each.type in BODY_TYPES or each.instance_collection for each in shown)
        if has_body and used.isdisjoint(family):
            roots.add(top)
    characters = []
    for root in sorted(roots, key=lambda root: root.name):
        parts = list(dict.fromkeys([*parts_of(root), *roles.parts(root)]))
        holder = next((part for part in parts if part.offbook.role in CHARACTER_ROLES), root)
        if instances_rig(root):  # the rig itself is posed, under the empty's settings
            characters += [(own, holder) for own, _ in cast_of(scene, root.instance_collection)]
        else:
            characters.append((parts, holder))
    return characters


def actor_of(
    parts: list[Any], holder: Any, figure: Figure | None, scale: float, sizing: Sizing | None = None
) -> Actor:
    root, matrix = parts[0], stance_of(parts[0]).matrix
    # A cast is often out of the view layer, where it has no evaluated shape of its own.
    with stand_in(parts, world_matrix(root)) as copy:
        triangles = copy.triangles() * scale
    if not len(triangles):
        raise OffbookError(
            f'"{root.name}" has no mesh that renders, so a crowd would not show it. Give it one, '
            "or take it out of the cast.",
            root.name,
        )
    actor = Actor(
        holder.name,
        holder.offbook.cast_weight,
        len(triangles),
        body_of(root, sizing or holder.offbook, matrix, figure, triangles, scale, 1.0),
        figure.clip_set if figure else ClipSet(),
        matrix,
        scale,
        lambda: nullcontext(parts),
        partial(_motions, figure),
        study=figure.study if figure else None,
    )
    return _on_wheels(actor, root) if actor.body.chassis else actor


def _on_wheels(actor: Actor, root: Any) -> Actor:
    """Its only clips are those that turn them."""
    body, matrix = actor.body, actor.matrix
    assert body.chassis
    hubs = hubs_of(root, matrix, body.feet, body.heading, actor.scale)
    clip_set = wheel_clips(float(hubs[:, 2].mean())) if len(hubs) else ClipSet()
    roll, motions = np.linspace(0, 2 * np.pi, LEAST_SAMPLES + 1), {}
    for clip, angle in zip(clip_set.clips, STEERING, strict=False):
        motions[clip.purpose] = Motion(1, {})
        for wheel, hub in zip(wheels_of(root), hubs, strict=True):
            steering = np.full(len(roll), angle * body.chassis.steers(hub))
            turns = rolled_and_steered(roll, steering, matrix, body.heading)
            motions[clip.purpose].values.update(turning(root, wheel, turns))

    def played(purposes: list[str]) -> list[Motion]:
        return harmonise([motions.get(each, Motion(1, {})) for each in purposes], (), _unturned)

    return replace(actor, clip_set=clip_set, motions=played, study=None)


def _unturned(channel: Channel) -> Floats | None:
    return channel._replace(path=channel.path.removeprefix("delta_")).identity()


def _motions(figure: Figure | None, purposes: list[str]) -> list[Motion]:
    if figure is None:
        return [Motion(1, {}) for _ in purposes]
    motions = []
    for purpose in purposes:
        clip = figure.clip_set.clip(purpose)
        motion = figure.study.motions[purpose]() if clip else Motion(1, {})
        motions.append(motion.looped() if clip and clip.loops else motion)
    return harmonise(motions, (), figure.study.base)
