"""Puts the animator's objects in a new scene: copies of what a bake may move, and the rest."""

from collections.abc import Iterable
from typing import Any

import bpy

from .. import baked
from ..bake.clearing import unbake_copies
from ..bake.stories import read_as_it_stands
from ..ownership import read_record
from ..rigs.copies import local_copies
from ..scene.roles import Roles, ancestors

CAST = "Cast and Props"
SHARED_BY_COLLECTIONS = ("hide_render", "hide_viewport", "hide_select", "color_tag")


class Source:
    """One of the animator's scenes, from which others take their set or their cast."""

    def __init__(self, scene: Any) -> None:
        self.scene, self.roles = scene, Roles(scene)
        made = read_record(scene)
        self._left = {
            part for obj in self.roles.objects if obj in made for part in self.roles.family(obj)
        }
        self._left |= {*self.roles.root_of, *self.roles.crowds}
        self._left |= {obj for obj in self.roles.objects if obj.type in {"CAMERA", "SPEAKER"}}
        stories = read_as_it_stands(scene)
        self.things = dict(zip(stories.objects, stories.semantics.things, strict=True))
        movable = (
            obj for obj, each in self.things.items() if not each.fixed or each.hinge is not None
        )
        tops = {[obj, *ancestors(obj)][-1] for obj in movable if self.roles.role(obj) != "PLACE"}
        self._copied = {part for top in tops for part in self.roles.family(top)}

    def set_objects(self) -> list[Any]:
        """All but its characters, its cameras and what a bake made."""
        return [obj for obj in _shown(self.scene) if obj not in self._left]

    def whole_of(self, obj: Any) -> list[Any]:
        """With the rest of its character, or with what hangs from it."""
        is_cast = obj in self.roles.root_of or obj.type == "ARMATURE"
        return self.roles.parts(self.roles.whole_of(obj)) if is_cast else self.roles.family(obj)

    def furnish(self, scene: Any, cast: Iterable[Any]) -> dict[Any, Any]:
        """Gives a scene this set, but for those who are `cast` in it. Returns the copies."""
        apart = {part for obj in cast for part in self.whole_of(obj)}
        objects = [obj for obj in self.set_objects() if obj not in apart]
        originals = [obj for obj in objects if obj in self._copied]
        copies = dict(zip(originals, local_copies(originals), strict=True))
        self._mirror(
            self.scene.collection, scene.collection, {o: copies.get(o, o) for o in objects}
        )
        scene.background_set = self.scene.background_set
        _unbake(scene, list(copies.values()))
        return copies

    def lend(self, obj: Any, scene: Any, name: str, role: str) -> Any:
        """A copy that shares its data, under the script's name for it. Returns the copy's root."""
        originals = self.whole_of(obj)
        copies = local_copies(originals)
        collection = next((c for c in scene.collection.children if c.name.startswith(CAST)), None)
        if collection is None:
            collection = bpy.data.collections.new(CAST)
            scene.collection.children.link(collection)
        for copy in copies:
            collection.objects.link(copy)
        _unbake(scene, copies)
        holder = copies[originals.index(self.roles.holder(obj))]
        holder.name, settings = name, holder.offbook
        if copies[0].parent and copies[0].parent.name not in scene.objects:
            placed = originals[0].matrix_world.copy()
            copies[0].parent, copies[0].matrix_basis = None, placed
        # The script directs it here, and its old orders point into the other scene.
        settings.goals.clear()
        settings.story = settings.table = settings.program = settings.owner = settings.rests_on = (
            None
        )
        own_role = self.roles.role(obj)
        settings.role = role or (own_role if own_role != "SCENERY" else settings.role)
        return copies[0]

    def _mirror(self, collection: Any, mirror: Any, objects: dict[Any, Any]) -> None:
        """A collection that holds nothing but the still set is shared, so additions reach all."""
        for obj in collection.objects:
            if obj in objects:
                mirror.objects.link(objects[obj])
        for child in collection.children:
            if child.all_objects and all(objects.get(obj) == obj for obj in child.all_objects):
                mirror.children.link(child)
            elif any(obj in objects for obj in child.all_objects):
                twin: Any = bpy.data.collections.new(child.name)
                twin.offbook.role = child.offbook.role
                for name in SHARED_BY_COLLECTIONS:
                    setattr(twin, name, getattr(child, name))
                mirror.children.link(twin)
                self._mirror(child, twin, objects)


def _unbake(scene: Any, copies: list[Any]) -> None:
    if any(map(baked.motion_of, copies)):  # it searches the whole file, so only if need be
        unbake_copies(scene, copies)


def _shown(scene: Any) -> list[Any]:
    """Without those in excluded collections."""
    included = {obj for layer in scene.view_layers if layer.use for obj in layer.objects}
    return [obj for obj in scene.objects if obj in included]
