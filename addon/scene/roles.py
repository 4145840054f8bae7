"""What part each object plays: its own role, or else its parent's, or else its collection's."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...core.minds.goals.kinds import GOAL_KINDS
from ...core.orders.verb import Needs
from ...core.world.spelling import without_number
from ..rigs.parts import is_rider
from .tables import consumed_among

CHARACTER_ROLES = {"AGENT", "HERO"}
AREAS = {"PLACE", "CROSSING"}
ATTACHING = {"CHILD_OF", "COPY_LOCATION", "COPY_TRANSFORMS"}
BODY_TYPES = {"MESH", "ARMATURE", "FONT", "SURFACE", "META"}


class Roles:
    """Worked out once for a scene, since Blender finds children and collections by searching."""

    def __init__(self, scene: Any, objects: list[Any] | None = None) -> None:
        """For all of a scene's objects, or for some whole families among them."""
        self.objects = list(scene.objects) if objects is None else objects
        self._children: dict[Any, list[Any]] = {}
        self._skins: dict[Any, list[Any]] = {}
        self._attached: dict[Any, list[Any]] = {}
        for obj in self.objects:
            self._children.setdefault(obj.parent, []).append(obj)
            if armature := _armature_of(obj):
                self._skins.setdefault(armature, []).append(obj)
            for carrier in _carriers_of(obj):
                self._attached.setdefault(carrier, []).append(obj)
        self._giving_collection: dict[Any, Any] = {}
        for each in (*backgrounds(scene), scene):
            self._inherit(each.collection, None)

        self.crowds = [obj for obj in self.objects if self._is_crowd(obj)]
        drawn_from = ("cast", "props", "riders")
        casts = {getattr(each.offbook, name) for each in self.crowds for name in drawn_from} - {
            None
        }
        self._in_cast = {p for cast in casts for obj in cast.all_objects for p in self.parts(obj)}
        """Models for crowds, which play no part of their own."""
        self.characters: dict[Any, Any] = {}
        """The object that is moved, and the one whose settings apply to it."""
        self.root_of: dict[Any, Any] = {}
        """For every object that is part of a character."""
        marked = [obj for obj in self.objects if self._is_marked(obj) and obj not in self._in_cast]
        for obj in sorted(marked, key=lambda obj: (-len(obj.offbook.goals), obj.name)):
            self.characters.setdefault(self.whole_of(obj), obj)
        for root in sorted(self.characters, key=lambda root: len(list(ancestors(root)))):
            self.root_of.update(dict.fromkeys(self.parts(root), root))
        # What a constraint holds to a character goes with it, and is no obstacle to it.
        for carrier, root in list(self.root_of.items()):
            for held in self._attached.get(carrier, ()):
                self.root_of = dict.fromkeys(self.family(held), root) | self.root_of
        holders = (*self.characters.values(), *self.crowds)
        goals = [goal for holder in holders for goal in holder.offbook.goals]
        self.sat_on = {goal.target for goal in goals if goal.kind == "SIT"} & {*self.objects}
        self.slid: set[Any] = set()
        """Props that are pushed and pulled over the floor, and that characters walk round."""
        fetching = (goal for goal in goals if GOAL_KINDS[goal.kind].needs == Needs.PROP)
        self.picked_up = {goal.target for goal in fetching if goal.target}
        """These are props, marked or not."""
        self.picked_up.update(filter(self.is_unmarked, consumed_among(self.objects)))

    def role(self, obj: Any) -> str:
        """Never AUTO."""
        if obj in self._in_cast:
            return "CROWD" if obj in self.crowds else "IGNORE"
        if obj in self.root_of:
            return self._given_role(self.characters[self.root_of[obj]])
        if not self.picked_up.isdisjoint((obj, *ancestors(obj))):
            return "PROP"
        role = self._given_role(obj)
        if role == "CROWD" and not self._is_crowd(obj):
            return "IGNORE"
        return "SCENERY" if role == "AUTO" else "IGNORE" if role in CHARACTER_ROLES else role

    def is_unmarked(self, obj: Any) -> bool:
        return obj not in self.root_of and self._given_role(obj) == "AUTO"

    def holder(self, obj: Any) -> Any:
        """The object whose settings the panel should show when this one is active."""
        return self.characters[self.root_of[obj]] if obj in self.root_of else obj

    def family(self, obj: Any) -> list[Any]:
        members = [obj]
        for member in members:
            members.extend(self._children.get(member, ()))
        return members

    def parts(self, root: Any) -> list[Any]:
        family = self.family(root)
        skins = [skin for member in family for skin in self._skins.get(member, ())]
        return list(dict.fromkeys(family + skins))

    def whole_of(self, obj: Any) -> Any:
        """The top of the character that an object is a piece of."""
        line = [obj, *ancestors(obj)]
        if rider := next((each for each in line if self._is_rider(each)), None):
            return rider
        armature = _armature_of(obj) or next(
            (each.parent for each in line if each.parent and each.parent_type == "BONE"), None
        )
        if armature is None and obj.parent is not None and obj.parent.type == "ARMATURE":
            armature = obj.parent
        if armature is None and obj.type != "ARMATURE":
            return next((top for top in reversed(line[1:]) if self._is_puppet(top)), obj)
        armature = armature or obj
        wanted = {skin for skin in self._skins.get(armature, ()) if _top(skin) == _top(armature)}
        return next(
            top for top in (armature, *ancestors(armature)) if wanted <= set(self.family(top))
        )

    def _is_rider(self, obj: Any) -> bool:
        # The first test is quick, and nearly always enough.
        may_be = obj.offbook.role == "AGENT" and any(
            each.type == "ARMATURE" or each.offbook.role in CHARACTER_ROLES
            for each in ancestors(obj)
        )
        return may_be and is_rider(obj)

    def _is_puppet(self, top: Any) -> bool:
        """Whether this is one character with no armature, whose clips move its parts as objects."""
        family = self.family(top)
        tracks = [each.animation_data.nla_tracks for each in family if each.animation_data]
        shared = Counter(track.name for each in tracks for track in each if track.mute)
        names = {without_number(each.name) for each in family}
        if len(names) < len(family) or any(each.type == "ARMATURE" for each in family):
            return False
        return max(shared.values(), default=0) > 1

    def _is_crowd(self, obj: Any) -> bool:
        if obj.offbook.role != "AUTO":
            return bool(obj.offbook.role == "CROWD")
        return obj.type == "MESH" and obj.parent is None and self._given_role(obj) == "CROWD"

    def _is_marked(self, obj: Any) -> bool:
        if obj.offbook.role != "AUTO":
            return obj.offbook.role in CHARACTER_ROLES
        if self._given_role(obj) not in CHARACTER_ROLES:
            return False
        if obj.parent is not None and self._given_role(obj.parent) in CHARACTER_ROLES:
            return False
        # A collection of agents often holds their goals and cameras too.
        return any(each.type in BODY_TYPES or each.instance_collection for each in self.family(obj))

    def _given_role(self, obj: Any) -> str:
        for each in (obj, *ancestors(obj)):
            if each.offbook.role != "AUTO":
                return str(each.offbook.role)
        giver = self._giving_collection.get(obj)
        return str(giver.offbook.role) if giver else "AUTO"

    def _inherit(self, collection: Any, giver: Any) -> None:
        if collection.offbook.role != "AUTO":
            giver = collection
        if giver:
            self._giving_collection.update(dict.fromkeys(collection.objects, giver))
        for child in collection.children:
            self._inherit(child, giver)


def ancestors(obj: Any) -> Iterator[Any]:
    while (obj := obj.parent) is not None:
        yield obj


def backgrounds(scene: Any) -> Iterator[Any]:
    """Its Background Scene, and that one's, and so on."""
    while scene := scene.background_set:
        yield scene


def _carriers_of(obj: Any) -> list[Any]:
    return [c.target for c in obj.constraints if c.type in ATTACHING and c.enabled and c.target]


def _top(obj: Any) -> Any:
    return [obj, *ancestors(obj)][-1]


def _armature_of(obj: Any) -> Any:
    deformers = (modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE")
    return next(filter(None, deformers), None)


def in_renders(collection: Any) -> Iterator[Any]:
    """The objects of the collections that render. An object's own switch may be keyed."""
    if not collection.hide_render:
        yield from collection.objects
        for child in collection.children:
            yield from in_renders(child)
