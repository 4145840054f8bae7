"""Which objects a render of the scene will show."""

from collections.abc import Iterator
from typing import Any

from ...core.world.messages import Level, Message
from ..actions import fcurves, slot_of
from .roles import BODY_TYPES, Roles, ancestors, backgrounds

SET_ROLES = {"SCENERY", "OBSTACLE"}
RAYS = ("camera", "diffuse", "glossy", "transmission", "shadow")
SHOWN_TYPES = BODY_TYPES - {"ARMATURE"} | {"CURVE", "CAMERA", "LIGHT"}


class RenderedRoles(Roles):
    """The roles in what renders: with the Background Scene, and without the spare characters."""

    def __init__(self, scene: Any) -> None:
        own = list(scene.objects)
        behind = [obj for each in backgrounds(scene) for obj in each.objects]
        self.background = set(behind).difference(own)
        """These play as they are. They are another scene's to direct."""
        objects = list(dict.fromkeys(own + behind))
        layers = [layer for layer in scene.view_layers if layer.use] or list(scene.view_layers)
        # Blender renders a Background Scene through the first of its layers that is in use.
        for each in backgrounds(scene):
            layers.append(next((one for one in each.view_layers if one.use), each.view_layers[0]))
        for layer in (each for each in layers if each.layer_collection is None):
            layer.update()  # in Blender 5, one that was never evaluated has no collections yet
        self.rendered = {obj for layer in layers for obj in _in_render(layer.layer_collection)}
        """In a collection that renders. An object's own switch may be keyed."""
        self._in_layers = {obj for layer in (*layers, *scene.view_layers) for obj in layer.objects}
        self.left_out: list[Any] = []
        super().__init__(scene, objects)
        self.left_out = self._spares()
        if self.left_out:
            super().__init__(scene, objects)
        self.picked_up -= self.background

    def role(self, obj: Any) -> str:
        if obj not in self.background:
            role = super().role(obj)
            # A spare in an excluded collection is nothing that a table or a story could mean.
            is_spare = obj not in self._in_layers and obj.type == "MESH" and role in SET_ROLES
            return "IGNORE" if is_spare else role
        given = self._given_role(obj)
        if given in {"AGENT", "HERO", "PROP"}:
            return "OBSTACLE"
        return "IGNORE" if given == "CROWD" else super().role(obj)

    def renders(self, obj: Any) -> bool:
        """On some frame at least."""
        return obj in self.rendered and may_render(obj)

    def set_objects(self) -> list[Any]:
        """The objects that are to block or carry characters."""
        helpers = _helpers(self.objects)
        return [
            obj
            for obj in self.objects
            if self.role(obj) in SET_ROLES
            and not (obj in helpers and self.is_unmarked(obj))
            and (self.renders(obj) or self._is_proxy(obj))
        ]

    def messages(self) -> list[Message]:
        text = "{} does not render, so it was left out. Enable it in renders to have it act."
        return [Message(Level.INFO, text.format(obj.name), obj.name) for obj in self.left_out]

    def _is_proxy(self, obj: Any) -> bool:
        """An invisible wall or floor, and not just a hidden spare among the marked scenery."""
        if self.is_unmarked(obj) or obj not in self._in_layers:
            return False
        if self._given_role(obj) == "OBSTACLE" or obj.offbook.role != "AUTO":
            return True
        givers = [each for each in ancestors(obj) if each.offbook.role != "AUTO"]
        fellows = givers[:1] or self._giving_collection[obj].all_objects
        return not any(each.type == "MESH" and self.renders(each) for each in fellows)

    def _spares(self) -> list[Any]:
        """One that a goal points at stays, since a lure need not be seen."""
        cast = {holder: self._is_seen(root) for root, holder in self.characters.items()} | {
            crowd: crowd in self._in_layers for crowd in self.crowds
        }
        goals = (goal for holder in cast if cast[holder] for goal in holder.offbook.goals)
        lures = {self.holder(goal.target) for goal in goals if goal.target}
        spares = {holder for holder in cast if not cast[holder]} - lures
        return sorted(spares, key=lambda obj: obj.name)

    def _is_seen(self, root: Any) -> bool:
        parts = self.parts(root)
        shown = [part for part in parts if part.type in SHOWN_TYPES or part.instance_collection]
        return any(map(self.renders, shown)) if shown else root in self.rendered

    def _is_marked(self, obj: Any) -> bool:
        if obj in self.background or not super()._is_marked(obj):
            return False
        return all(self.whole_of(obj) != self.whole_of(spare) for spare in self.left_out)

    def _is_crowd(self, obj: Any) -> bool:
        return super()._is_crowd(obj) and obj not in self.background and obj not in self.left_out


def may_render(obj: Any) -> bool:
    if obj.hide_render and not curves_on(obj, "hide_render"):
        return False
    if obj.parent and obj.parent.instance_type in {"VERTS", "FACES"}:  # only its copies render
        return False
    return any(getattr(obj, f"visible_{ray}") for ray in RAYS)


def curves_on(owner: Any, ending: str) -> list[Any]:
    """The keys and drivers that set a datablock's properties whose paths have an ending."""
    animation = owner.animation_data
    if animation is None:
        return []
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    users = [user for user in (animation, *strips) if user.action]
    curves = [*animation.drivers, *(c for u in users for c in fcurves(u.action, slot_of(u)))]
    return [curve for curve in curves if curve.data_path.endswith(ending) and not curve.mute]


def _in_render(layer: Any) -> Iterator[Any]:
    """A collection may be included in a view layer though its parent is excluded."""
    if not layer.collection.hide_render:
        yield from () if layer.exclude else layer.collection.objects
        for child in layer.children:
            yield from _in_render(child)


def _helpers(objects: list[Any]) -> set[Any]:
    """Meshes that only serve other objects: Boolean cutters and the shapes of bones."""
    helpers = set()
    for obj in objects:
        for modifier in obj.modifiers:
            if modifier.type == "BOOLEAN":
                helpers.add(modifier.object)
                helpers.update(modifier.collection.all_objects if modifier.collection else ())
        if obj.pose:
            helpers.update(bone.custom_shape for bone in obj.pose.bones)
    return helpers
