"""Describes each object as stories see it: from its name, its materials and its bounds."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ....core.vocabulary.nouns import COLOURS, SAME_LOOK, SHAPES, Nouns, squashed, words_of
from ....core.vocabulary.pronouns import guess_pronoun
from ....core.world.arrays import Floats, direction_of, transform
from ....core.world.semantics import Sort, Thing
from ... import baked
from ...cast.motions.person import STANDING_CLIPS
from ...rigs import RigCache, find_clips
from ...spatial.geometry import own_triangles, world_matrix
from ...spatial.stance import stance_of, turn_of
from ..bodies import FACING, purpose_of
from ..props import why_immovable
from ..roles import Roles
from ..targets import NO_THINGS
from .looks import Looks

LONGEST_CARRIED = 1.2  # metres
MARK_HALF_HEIGHT = 0.005  # metres from the middle of a mark on the floor to its top
BODY = np.array([0.22, 0.22, 0.875])  # half an adult
THICKEST_DOOR, SMALLEST_DOOR = 0.12, 0.08  # metres from its middle
HINGED_FROM = 0.6  # of the way from a door's middle to its edge, where its origin is the hinge
LAID_OUT = "offbook_laid_out"
"""On the room of a stage set that a story has built: a digest of what it was laid out for."""
_SHAPED = {"MESH", "CURVE", "FONT", "SURFACE", "META"}


class Describer:
    def __init__(self, roles: Roles, depsgraph: Any, scale: float, cache: RigCache) -> None:
        self._roles, self._depsgraph, self._scale, self._cache = roles, depsgraph, scale, cache
        self._looks, self._nouns = Looks(), Nouns()
        self._cast = {squashed(holder.name): holder.name for holder in roles.characters.values()}

    def everything(self) -> dict[Any, Thing]:
        """By object, in order of name."""
        roles = self._roles
        return {
            obj: self.describe(obj)
            for obj in sorted(roles.objects, key=lambda obj: obj.name)
            if obj.type not in NO_THINGS
            and roles.holder(obj) == obj
            and roles.role(obj) != "IGNORE"
        }

    def describe(self, obj: Any, overridden: bool = True) -> Thing:
        """Without `overridden`, as it would be with none of the panel's settings."""
        role, settings = self._roles.role(obj), obj.offbook
        root = self._roles.root_of.get(obj, obj)
        matrix = stance_of(root).matrix if baked.motion_of(root) else world_matrix(root)
        front = turn_of(matrix) + FACING.get(settings.forward, FACING["NEGATIVE_Y"])
        centre, half = self._box(root, matrix, front, is_area=role in {"PLACE", "CROWD"})
        thing = Thing(obj.name, Sort.SOLID, centre, half, front, settings.noun)
        if role in {"AGENT", "HERO"}:
            return self._character(obj, root, thing, role)
        if role == "CROWD":
            return replace(thing, sort=Sort.CROWD, clips=self._crowd_clips(obj))
        if role == "PLACE":
            outline = own_triangles(obj, self._depsgraph, self._scale)
            cells = settings.region_width, settings.region_length
            if len(outline):
                return replace(
                    thing,
                    sort=Sort.ROOM,
                    outline=outline,
                    region_cells=cells,
                    has_walls=LAID_OUT in obj,
                )
        if obj.type == "CURVE" and not (obj.data.bevel_depth or obj.data.extrude):
            return replace(thing, sort=Sort.CURVE)
        return self._solid(obj, thing, matrix, role, overridden)

    def _solid(self, obj: Any, thing: Thing, matrix: Any, role: str, overridden: bool) -> Thing:
        settings, half = obj.offbook, thing.half
        label = [SAME_LOOK.get(word, word) for word in words_of(obj.name)]
        shown = obj if obj.type in _SHAPED else self._largest_part(obj)
        upright = max(range(3), key=lambda axis: abs(matrix[2][axis]))
        colour = next((word for word in label[:-1] if word in COLOURS), "")
        shape = next((word for word in label if word in SHAPES), "")
        owner = self._cast.get(label[0], "") if len(label) > 1 else ""
        rests_on = ""
        if overridden:
            colour = colour if settings.colour == "AUTO" else settings.colour.lower()
            shape = shape if settings.shape == "AUTO" else settings.shape.lower()
            owner = self._roles.holder(settings.owner).name if settings.owner else owner
            rests_on = settings.rests_on.name if settings.rests_on else ""
        fixed = self._why_fixed(obj, half, role)
        hinge = self._hinge(obj, thing, matrix)
        return replace(
            thing,
            sort=Sort.MARK
            if half[2] < MARK_HALF_HEIGHT and (fixed or not half.any())
            else Sort.SOLID,
            colour=colour or self._looks.colour(shown),
            shape=shape or self._looks.shape(shown, upright, half),
            owner=owner,
            rests_on=rests_on,
            part_of=obj.parent.name if obj.parent else "",
            fixed=fixed if hinge is None else "it is a door. Say 'opens' or 'closes'.",
            hinge=hinge,
        )

    def _character(self, holder: Any, root: Any, thing: Thing, role: str) -> Thing:
        settings = holder.offbook
        kind = self._nouns.head_of(words_of(root.data.name)) if root.type == "ARMATURE" else ""
        kinds = self._nouns.kinds_of(kind)
        noun = thing.noun or (kind if "character" in kinds else "")
        pronoun = guess_pronoun(holder.name, noun) or ("it" if "animal" in kinds else "")
        listed = [purpose_of(clip) for clip in settings.clips]
        is_animated = any(part.animation_data for part in self._roles.parts(root))
        if not listed and is_animated and (root.type == "ARMATURE" or root.children):
            listed = [choice.purpose for choice in find_clips(root, self._cache)]
        fixed = ""
        if role == "HERO" and not baked.motion_of(root):
            fixed = "its motion is keyed by hand. Make it an Agent."
        half = np.append(np.minimum(thing.half[:2], BODY[:2]), thing.half[2])
        half = half if half.any() else BODY
        return replace(
            thing,
            sort=Sort.CHARACTER,
            centre=thing.centre + (half - thing.half) * np.array([0, 0, 1]),
            half=half,
            noun=noun,
            pronoun=pronoun if settings.pronoun == "AUTO" else settings.pronoun.lower(),
            clips=tuple(listed),
            fixed=fixed,
        )

    def _crowd_clips(self, crowd: Any) -> tuple[str, ...]:
        cast = crowd.offbook.cast
        if cast is None:
            return tuple(clip.name.lower() for clip in STANDING_CLIPS)
        rigs = [obj for obj in cast.all_objects if obj.type == "ARMATURE"]
        return tuple({each.purpose: 0 for rig in rigs for each in find_clips(rig, self._cache)})

    def _box(self, obj: Any, matrix: Any, front: float, is_area: bool) -> tuple[Floats, Floats]:
        """Round its own mesh, or if it has none, round all that hangs from it."""
        space = Matrix.Rotation(-front, 4, "Z") @ matrix
        if obj.type in _SHAPED:
            low, high = Vector(obj.bound_box[0]), Vector(obj.bound_box[6])
        elif is_area:
            low, high = (Vector.Fill(3, side * obj.empty_display_size) for side in (-1, 1))
        else:
            corners = self._corners_within(obj)
            low, high = Vector(corners.min(axis=0)), Vector(corners.max(axis=0))
        x, y, z = (high - low) * (self._scale / 2)
        half = [abs(row[0]) * x + abs(row[1]) * y + abs(row[2]) * z for row in space[:3]]
        return np.array((matrix @ low.lerp(high, 0.5) * self._scale)[:]), np.array(half)

    def _corners_within(self, obj: Any) -> Floats:
        inwards = world_matrix(obj).inverted_safe()
        parts = [(part, inwards) for part in self._roles.parts(obj)]
        if group := obj.instance_collection:
            parts += [
                (part, Matrix.Translation(-group.instance_offset)) for part in group.all_objects
            ]
        corners = [
            transform(np.array(space @ world_matrix(part)), np.array(part.bound_box))
            for part, space in parts
            if part.type in _SHAPED
        ]
        return np.concatenate(corners) if corners else np.zeros((1, 3))

    def _largest_part(self, obj: Any) -> Any:
        instanced = obj.instance_collection.all_objects if obj.instance_collection else ()
        parts = [part for part in (*self._roles.family(obj), *instanced) if part.type == "MESH"]
        return max(parts, key=lambda part: part.dimensions.length, default=obj)

    def _why_fixed(self, obj: Any, half: Floats, role: str) -> str:
        longest = 2 * max(half.tolist())
        if role != "PROP" and not longest:
            return "it is an empty. Name something that can be carried."
        if role != "PROP" and longest > LONGEST_CARRIED:
            return f"it is {longest:.1f} m long. If it can be carried, set its Role to Prop."
        return self._why_immovable(obj)

    def _why_immovable(self, obj: Any) -> str:
        is_plain = not (obj.animation_data or obj.constraints or obj.rigid_body or obj.parent)
        return "" if is_plain and not obj.library else why_immovable(self._roles, obj) or ""

    def _hinge(self, obj: Any, thing: Thing, matrix: Any) -> Floats | None:
        """At its origin if that is at one edge, and otherwise at its left."""
        half = thing.half.tolist()
        along = int(half[1] > half[0])
        if half[1 - along] > THICKEST_DOOR or min(half[along], half[2]) < SMALLEST_DOOR:
            return None
        head = self._nouns.head_of(words_of(thing.noun or obj.name))
        is_free = obj.offbook.role in {"AUTO", "PROP"} and not self._why_immovable(obj)
        if "door" not in self._nouns.kinds_of(head) or not is_free:
            return None
        way = np.append(direction_of(np.array(thing.front + along * np.pi / 2)), 0)
        origin = float((np.array(matrix.translation) * self._scale - thing.centre) @ way)
        side = -1 if origin < -HINGED_FROM * half[along] else 1
        return thing.centre + way * side * half[along]
