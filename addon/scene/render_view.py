"""Makes the viewport's dependency graph evaluate what a render would, and then puts all back.

Only a render engine is given the render's own graph, and that can neither pause nor simulate.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from .. import baked
from .roles import in_renders
from .slips import view_layer_of
from .visibility import SET_ROLES, curves_on

FINE_ENOUGH = 0.1  # metres along an edge, below which more subdivision changes nobody's way
SUBDIVIDING = {"SUBSURF", "MULTIRES"}
RENDER_SETTINGS = {
    "SCREW": ("steps", "render_steps"),
    "OCEAN": ("viewport_resolution", "resolution"),
}
NO_LEVEL = 2**31 - 1
"""What fills an instance's persistent ID beyond its depth."""


class RenderView:
    """Every change is undone by the stack. Nothing is touched that already is as it renders."""

    def __init__(self, scene: Any, undo: ExitStack) -> None:
        self._scene, self._layer, self._undo = scene, view_layer_of(scene), undo
        self._keyed_modifiers: list[Any] = []
        self._contents: dict[Any, list[Any]] = {}
        """By instanced collection: its objects, in the order in which Blender numbers them."""
        self._never: set[tuple[Any, Any]] = set()
        """Pairs of an instanced collection and an object in it that does not render."""
        self.blinking: set[Any] = set()
        """Objects whose visibility in renders is keyed or driven."""
        self.switching: set[Any] = set()
        """Objects with a modifier of which that is true."""
        undo.callback(self._layer.update)

    def show(self, objects: Iterable[Any]) -> None:
        """Some of the scene's objects or its background's, and all that they instance."""
        objects = list(objects)
        for obj in objects:
            self._enable(obj)
        self._layer.update()
        in_view = set(_in_view(self._layer.layer_collection))
        master = self._scene.collection.objects
        for obj in (obj for obj in objects if obj not in in_view):
            master.link(obj)
            self._undo.callback(master.unlink, obj)
        self._layer.update()
        for obj in [obj for obj in objects if obj.hide_get(view_layer=self._layer)]:
            obj.hide_set(False, view_layer=self._layer)
            self._undo.callback(obj.hide_set, True, view_layer=self._layer)

    def shape(self, objects: Iterable[Any], scale: float) -> None:
        """Give objects that are in view the modifiers, and the detail, that they render with."""
        trees: set[Any] = set()
        for obj in {each for top in objects for each in (top, *self.within(top))}:
            self._set(obj, "show_instancer_for_viewport", obj.show_instancer_for_render)
            if obj.modifiers:
                self._match_modifiers(obj, scale, trees)
            if obj.type == "MESH" and obj.data.is_editmode:
                self._set(obj, "use_shape_key_edit_mode", True)
        self._layer.update()

    def refresh(self) -> None:
        """Call on each new frame."""
        stale = [each for each in self._keyed_modifiers if each.show_viewport != each.show_render]
        for modifier in stale:
            modifier.show_viewport = modifier.show_render
        if stale:
            self._layer.update()

    def skip(self, objects: Iterable[Any]) -> None:
        """Leave some objects' instances out of every search, though they are still evaluated."""
        for obj in objects:
            if obj.visible_get(view_layer=self._layer):
                if obj.select_get(view_layer=self._layer):
                    self._undo.callback(obj.select_set, True, view_layer=self._layer)
                obj.hide_set(True, view_layer=self._layer)
                self._undo.callback(obj.hide_set, False, view_layer=self._layer)

    def within(self, obj: Any) -> list[Any]:
        """The objects in the collection that one instances, at any depth."""
        inside = self._contents.get(obj.instance_collection, []) if obj.instance_collection else []
        return [each for one in inside for each in (one, *self.within(one))]

    def is_shown(self, obj: Any) -> bool:
        """On this frame, of one that renders on some."""
        return not (obj in self.blinking and obj.hide_render)

    def renders(self, owner: Any, instance: Any) -> bool:
        """Whether an instance is in the render on this frame, if its owner is."""
        if not instance.is_instance:
            return bool(instance.show_self)
        if owner.instance_type != "COLLECTION" or not (self._never or self.blinking):
            return True
        holder = owner
        for number in reversed([each for each in instance.persistent_id if each != NO_LEVEL]):
            collection = holder.instance_collection
            if holder.instance_type != "COLLECTION" or collection not in self._contents:
                break
            holder = self._contents[collection][number]
            if (collection, holder) in self._never or not self.is_shown(holder):
                return False
        return True

    def _set(self, owner: Any, name: str, value: Any) -> None:
        if getattr(owner, name) != value:
            self._undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

    def _enable(self, obj: Any) -> None:
        if obj.animation_data and not baked.motion_of(obj):
            if curves_on(obj, "hide_render"):
                self.blinking.add(obj)
            for curve in curves_on(obj, "hide_viewport"):
                self._set(curve, "mute", True)
        self._set(obj, "hide_viewport", False)
        if obj.instance_type == "COLLECTION" and obj.instance_collection:
            self._enable_contents(obj.instance_collection)

    def _enable_contents(self, collection: Any) -> None:
        if collection in self._contents:
            return
        self._contents[collection] = list(collection.all_objects)
        rendered = set(in_renders(collection))
        for each in (collection, *collection.children_recursive):
            if not each.hide_render:
                self._set(each, "hide_viewport", False)
        for obj in self._contents[collection]:
            is_on = not obj.hide_render or curves_on(obj, "hide_render")
            if (obj in rendered and is_on) or obj.offbook.role in SET_ROLES:
                self._enable(obj)
            else:
                self._never.add((collection, obj))

    def _match_modifiers(self, obj: Any, scale: float, trees: set[Any]) -> None:
        for curve in curves_on(obj, "].show_viewport"):
            self._set(curve, "mute", True)
        keyed = {curve.data_path for curve in curves_on(obj, "].show_render")}
        for modifier in obj.modifiers:
            if keyed and modifier.path_from_id("show_render") in keyed:
                self._undo.callback(setattr, modifier, "show_viewport", modifier.show_viewport)
                self._keyed_modifiers.append(modifier)
                self.switching.add(obj)
            self._set(modifier, "show_viewport", modifier.show_render)
            if obj.type == "MESH" and obj.data.is_editmode:
                self._set(modifier, "show_in_editmode", True)
            if modifier.type in SUBDIVIDING and modifier.show_render:
                self._subdivide(obj, modifier, scale)
            elif modifier.type in RENDER_SETTINGS:
                viewport, render = RENDER_SETTINGS[modifier.type]
                self._set(modifier, viewport, getattr(modifier, render))
            elif modifier.type == "NODES":
                self._deny_viewport(modifier.node_group, trees)
            elif modifier.type == "PARTICLE_SYSTEM":
                self._match_particles(modifier.particle_system.settings)

    def _subdivide(self, obj: Any, modifier: Any, scale: float) -> None:
        render = self._scene.render
        wanted, shown = modifier.render_levels, modifier.levels
        if render.use_simplify:
            wanted = min(wanted, render.simplify_subdivision_render)
            shown = min(shown, render.simplify_subdivision)
        if wanted > shown:
            wanted = max(min(wanted, _levels_needed(obj, scale)), shown)
        self._set(modifier, "levels", wanted)
        if render.use_simplify and render.simplify_subdivision < wanted:
            self._set(render, "simplify_subdivision", wanted)

    def _deny_viewport(self, tree: Any, seen: set[Any]) -> None:
        """Put False in the place of every Is Viewport node."""
        if tree is None or tree in seen:
            return
        seen.add(tree)
        for node in list(tree.nodes):
            if node.bl_idname == "GeometryNodeIsViewport":
                false = tree.nodes.new("FunctionNodeInputBool")
                self._undo.callback(tree.nodes.remove, false)
                answer = node.outputs[0]
                for socket in [link.to_socket for link in answer.links if not link.is_muted]:
                    tree.links.new(false.outputs[0], socket)
                    self._undo.callback(tree.links.new, answer, socket)
            elif node.type == "GROUP":
                self._deny_viewport(node.node_tree, seen)

    def _match_particles(self, settings: Any) -> None:
        if settings.render_type in {"OBJECT", "COLLECTION"}:
            self._set(settings, "display_method", "RENDER")
            self._set(settings, "display_percentage", 100)


def _levels_needed(obj: Any, scale: float) -> int:
    """For its faces to be fine enough, going by their mean size."""
    if obj.type != "MESH" or not obj.data.polygons:
        return 0
    areas = np.empty(len(obj.data.polygons), dtype=np.float32)
    obj.data.polygons.foreach_get("area", areas)
    edge = math.sqrt(areas.mean()) * max(map(abs, obj.matrix_world.to_scale())) * scale
    return math.ceil(math.log2(edge / FINE_ENOUGH)) if edge > FINE_ENOUGH else 0


def _in_view(layer: Any) -> Iterator[Any]:
    if not layer.collection.hide_viewport:
        yield from () if layer.exclude or layer.hide_viewport else layer.collection.objects
        for child in () if layer.hide_viewport else layer.children:
            yield from _in_view(child)
