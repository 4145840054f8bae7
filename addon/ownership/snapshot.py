"""All that can be set on a piece of Blender data, read through RNA and boiled down to digests.

There is one digest for each column: a property's path with its indices left out, such as
`modifiers.show_render`. So a snapshot's size does not grow with the data, and two versions of
Blender can still compare the columns that both have.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any

import bpy
import numpy as np

from ...core.world.spelling import without_number
from .. import actions
from .compared import Value, plan_for

Snapshot = dict[str, Any]

SEAL = "offbook_seal"
CURVES = "fcurves"
_MARK = "\t"  # which begins no name
_BLENDER = "blender"
_ADD_ONS = ("offbook", "cycles")  # these keep data of their own among the custom properties
MOST_PATHS = 8192  # whose columns are remembered
HANDLE_SLACK = 1e-4  # Blender rounds aligned handles afresh whenever it tidies a curve

# What a later Blender rewrites when it opens a file.
_UPGRADED = {"node_tree", "render.engine", "node_tree.nodes.subsurface_method"}
_UPGRADED |= {"use_backface_culling_lightprobe_volume"}
_LISTED = (bpy.types.Bone, bpy.types.PoseBone, bpy.types.BoneCollection, bpy.types.Node)
"""These are read in their own lists, so a pointer to one is only its name."""
_NUMBERS = {"FLOAT": np.float32, "INT": np.int32, "ENUM": np.int32, "BOOLEAN": np.bool_}
EDITING_LAYERS = (".select", ".hide", ".vs.", ".es.", ".pn.", ".uv_select")


def snapshot(
    struct: Any, keyed: Collection[str] | None = None, is_uniform: bool = False
) -> Snapshot:
    """Of a datablock, part of one, or a list of parts. `keyed` picks an action's columns.

    If its keys are known to be uniform in all but their places, the first is read for them all.
    """
    reader = _Reader(is_uniform)
    for each in struct if isinstance(struct, list) else [struct]:
        reader.read(each, "")
    if isinstance(struct, bpy.types.Action):
        reader.read_curves(actions.fcurves(struct), keyed)
    return reader.digests() | {_BLENDER: "{}.{}".format(*bpy.app.version)}


def differences(then: Snapshot, now: Snapshot) -> set[str]:
    """The columns that have changed."""
    found = {name for name in then.keys() & now.keys() if _differs(then[name], now[name])}
    return found - {_BLENDER, *_UPGRADED} if _BLENDER in found else found


@lru_cache(maxsize=MOST_PATHS)
def column_of(path: str) -> str:
    return re.sub(r'\[(\d+|"(\\.|[^"\\])*")\]', "", path)


def _differs(then: Any, now: Any) -> bool:
    if isinstance(then, float):
        return bool(abs(then - now) > HANDLE_SLACK * (1 + then))
    if isinstance(then, list) and isinstance(now, list):
        return len(then) != len(now) or any(map(_is_repointed, then, now))
    return bool(then != now)


def _is_repointed(then: str, now: str) -> bool:
    """Renaming or deleting a pointer's target is no change to the pointer."""
    if then == now:
        return False
    id_type, _, known_by = then.partition(":")
    if not known_by or (now and known_by.startswith(_MARK)):
        return True
    return any(_target(block) == then for block in _all_of(id_type))


def _target(block: Any) -> str:
    """By a mark that outlasts renaming, where it has one. A copy of a scene numbers its data."""
    if block is None:
        return ""
    mark = block.get(SEAL, {}).get("mark") or (block.id_type == "OBJECT" and block.offbook.identity)
    return (
        f"{block.id_type}:{_MARK}{mark}"
        if mark
        else f"{block.id_type}:{without_number(block.name)}"
    )


def _all_of(id_type: str) -> Any:
    names = (each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    lists = (getattr(bpy.data, name) for name in names)
    return next((each for each in lists if len(each) and each[0].id_type == id_type), ())


class _Reader:
    def __init__(self, is_uniform: bool) -> None:
        self._is_uniform = is_uniform
        self._values: dict[str, list[Any]] = defaultdict(list)
        self._targets: dict[str, list[str]] = defaultdict(list)
        self._bends: dict[str, float] = defaultdict(float)
        self._animated: set[str] = set()
        self._open: list[Any] = []

    def digests(self) -> Snapshot:
        """Without what is animated, whose value only says which frame it is."""
        values = {name: zlib.crc32(repr(each).encode()) for name, each in self._values.items()}
        columns: Snapshot = values | self._targets | self._bends
        return {name: each for name, each in columns.items() if name not in self._animated}

    def read(self, struct: Any, prefix: str) -> None:
        self._open.append(struct)
        plan = plan_for(struct)
        for name, *_ in plan.values:
            self._values[prefix + name].append(_plain(getattr(struct, name, None)))
        for name in plan.pointers:
            self._read_pointer(getattr(struct, name, None), prefix + name)
        if isinstance(struct, bpy.types.Mesh):
            self._read_mesh(struct)
        else:
            for name in plan.collections:
                self._read_collection(getattr(struct, name), prefix + name)
        if isinstance(struct, bpy.types.ID):
            self._read_datablock(struct, prefix)
        elif isinstance(struct, bpy.types.NlaStrip):
            self._animated.update(prefix + curve.data_path for curve in struct.fcurves)
        self._open.pop()

    def read_curves(self, curves: list[Any], keyed: Collection[str] | None) -> None:
        """By column, since Blender rewrites their paths when a bone is renamed."""
        found = sorted(((column_of(c.data_path), c) for c in curves), key=itemgetter(0))
        found = [(column, curve) for column, curve in found if keyed is None or column in keyed]
        self._read_collection([curve for _, curve in found], CURVES)
        self._values[f"{CURVES}.data_path"] = [column for column, _ in found]
        self._values[f"{CURVES}.group"] = [curve.group and curve.group.mute for _, curve in found]

    def _read_datablock(self, block: Any, prefix: str) -> None:
        self._values[prefix + "name"] = [without_number(block.name)]
        if isinstance(block, bpy.types.Sound):  # saving elsewhere rewrites the folder
            self._values["filepath"] = [bpy.path.basename(block.filepath)]
        custom = {
            name: _plain(value)
            for name, value in block.items()
            if not (name.startswith(_ADD_ONS) or name in block.bl_rna.properties)
        }
        self._values[prefix + "custom properties"].append(sorted(custom.items()))
        self._animated.update(prefix + column_of(path) for path in _animated_paths(block))
        if isinstance(block, bpy.types.Armature):  # its rest pose is set only in Edit Mode
            rest = _numbers([block.bones], Value("matrix_local", "FLOAT", 16))
            self._values["bones.matrix_local"].append(zlib.crc32(rest))

    def _read_pointer(self, value: Any, column: str) -> None:
        is_datablock = isinstance(value, bpy.types.ID) and not value.is_embedded_data
        if is_datablock or value is None:
            self._targets[column].append(_target(value))
            return
        self._targets[column].append("PART")
        if isinstance(value, bpy.types.NodeSocket) or value in self._open:
            return
        if isinstance(value, _LISTED) or hasattr(value, "channel"):  # or a sequencer's strip
            self._values[f"{column}.name"].append(value.name)
        else:
            self.read(value, f"{column}.")

    def _read_collection(self, items: Any, column: str) -> None:
        first = items[0] if len(items) else None
        if isinstance(first, bpy.types.NodeSocket):
            self._read_sockets(items, column)
            return
        self._values[column].append(len(items))
        if isinstance(first, bpy.types.FCurve):
            self._read_fcurves(list(items), f"{column}.")
        elif isinstance(first, bpy.types.ID):
            self._targets[f"{column}.targets"] += map(_target, items)
        else:
            for item in filter(None, items):
                self.read(item, f"{column}.")

    def _read_fcurves(self, curves: list[Any], prefix: str) -> None:
        """A column at a time, since there are thousands of them in a bake."""
        self._read_keys([curve.keyframe_points for curve in curves], f"{prefix}keyframe_points")
        plan = plan_for(curves[0])
        for name, _, length in plan.values:
            values = map(attrgetter(name), curves)
            self._values[prefix + name] += map(_plain, values) if length else values
        for name in plan.pointers:
            for value in map(attrgetter(name), curves):
                self._read_pointer(value, prefix + name)
        for name in plan.collections:
            for items in map(attrgetter(name), curves):
                if len(items):
                    self._read_collection(items, prefix + name)
                else:
                    self._values[prefix + name].append(0)

    def _read_sockets(self, sockets: Any, column: str) -> None:
        """Each has its own column, since versions of Blender give a node different ones."""
        for socket in sockets:
            if hasattr(socket, "default_value") and not socket.is_linked:
                own = f"{column}.{self._open[-1].bl_idname}.{socket.identifier}"
                if isinstance(value := socket.default_value, bpy.types.ID) or value is None:
                    self._targets[own].append(_target(value))
                else:
                    self._values[own].append(_plain(value))

    def _read_keys(self, lists: list[Any], column: str) -> None:
        lists = [points for points in lists if len(points)]
        counts = [len(points) for points in lists]
        self._values[column].append(counts)
        values = plan_for(lists[0][0]).values if lists else ()
        columns = {}
        for value in values:
            if self._is_uniform and not value.length:
                columns[value.name] = _numbers(lists[:1], value)[:1].repeat(sum(counts))
            else:
                columns[value.name] = _numbers(lists, value)
        for name, numbers in columns.items():
            if name in {"handle_left", "handle_right"}:
                self._bends[f"{column}.{name}"] += float(np.abs(numbers - columns["co"]).sum())
            else:
                self._values[f"{column}.{name}"].append(zlib.crc32(numbers))

    def _read_mesh(self, mesh: Any) -> None:
        """Its attributes hold all of it, apart from its materials and its weights."""
        self._targets["materials"] += map(_target, mesh.materials)
        layers = [each for each in mesh.attributes if not each.name.startswith(EDITING_LAYERS)]
        names = []
        for layer in (each for each in layers if len(each.data)):
            stored = (value for value in plan_for(layer.data[0]).values if value.type in _NUMBERS)
            if value := next(stored, None):
                numbers = _numbers([layer.data], value)
                self._values[f"attributes.{layer.name}"].append(zlib.crc32(numbers))
                names += [layer.name] if numbers.any() else []  # Edit Mode drops the empty ones
        self._values["attributes"].append(sorted(names))
        if len(mesh.polygons) and len(mesh.vertices[0].groups):
            weights = [(g.group, g.weight) for vertex in mesh.vertices for g in vertex.groups]
            self._values["vertices.groups"].append(weights)


def _numbers(lists: list[Any], value: Value) -> Any:
    """One property of every item in some lists."""
    sizes = [len(items) * max(value.length, 1) for items in lists]
    numbers: Any = np.empty(sum(sizes), dtype=_NUMBERS[value.type])
    start = 0
    for items, size in zip(lists, sizes, strict=True):
        items.foreach_get(value.name, numbers[start : start + size])
        start += size
    return numbers


def _animated_paths(block: Any) -> Iterable[str]:
    animation = getattr(block, "animation_data", None)
    if animation is None:
        return ()
    users = [animation, *(strip for track in animation.nla_tracks for strip in track.strips)]
    curves = (curve for user in users if user.action for curve in actions.fcurves(user.action))
    return {curve.data_path for curve in (*curves, *animation.drivers)}


def _plain(value: Any) -> Any:
    """With nothing in it that differs between sessions."""
    if isinstance(value, int | float | str | bytes) or value is None:
        return value
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, bpy.types.ID):
        return value.id_type
    if hasattr(value, "items"):
        return [(name, _plain(each)) for name, each in value.items()]
    return [_plain(each) for each in value]
