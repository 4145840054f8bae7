"""Sets a scene up from a crowd script, or as a street. All that it makes can then be edited."""

import math
from typing import Any

import bpy
import numpy as np

from ....core.minds.crowd.script import Script, read_script
from ....core.sim.scripted import area_of
from ....core.world.arrays import Floats, transform
from ....core.world.groups import NO_TARGET, Cue, Group
from ....core.world.spelling import plain
from ....core.world.stage import Text
from ...spatial.geometry import metres_per_unit
from ..timeline import clock_of

STREET = {"accompanied": 45, "chatting": 15, "phoning": 7, "sitting": 8}
SEAT_WORDS = {"bench", "chair", "seat", "stool"}
END_DEPTH = (1.5, 0.15)  # metres, and the most of the area's length


def make_street(scene: Any, crowd: Any) -> None:
    """Give it the usual mix, the scene's benches, and a door at each end of its area."""
    settings = crowd.offbook
    for name, value in STREET.items():
        setattr(settings, name, value)
    if settings.seats is None:
        seats = [obj for obj in scene.objects if obj.type == "MESH" and _is_seat(obj)]
        # It is not linked to the scene, so the benches' roles and visibility stay as they are.
        settings.seats = _collection(f"{crowd.name} Seats", seats) if seats else None
    settings.sitting *= settings.seats is not None
    if crowd.type == "CURVE":
        settings.oncoming = 50
    elif settings.entrances is None and settings.exits is None:
        ends = [_mesh(f"{crowd.name} End", each, "PLACE") for each in _ends(scene, crowd)]
        settings.entrances = settings.exits = _collection(f"{crowd.name} Ends", ends)
        scene.collection.children.link(settings.exits)
    scene.offbook.crowd_camera = scene.offbook.crowd_camera or scene.camera


def _is_seat(obj: Any) -> bool:
    return bool(SEAT_WORDS & set(plain(obj.offbook.noun or obj.name).replace(".", " ").split()))


def _ends(scene: Any, crowd: Any) -> list[Floats]:
    corners, matrix = np.array(crowd.bound_box), np.array(crowd.matrix_world)
    low, high = corners.min(axis=0), corners.max(axis=0)
    lengths = ((high - low) * np.linalg.norm(matrix[:3, :3], axis=0))[:2] * metres_per_unit(scene)
    along = int(lengths.argmax())
    depth = min(END_DEPTH[0] / max(lengths[along], END_DEPTH[0]), END_DEPTH[1])
    square = np.array([[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 0, 0), (1, 1, 0), (0, 1, 0)]], float)
    square[..., along] *= depth
    shifts = np.outer((0, 1 - depth), np.eye(3)[along])
    return [transform(matrix, low + (square + shift) * (high - low)) for shift in shifts]


def load_script(scene: Any, crowd: Any, texts: list[Text]) -> Any:
    """Groups and events replace those of the same name. With no crowd, one is made and returned."""
    script = read_script(texts, clock_of(scene), [obj.name for obj in scene.objects])
    scale, named = metres_per_unit(scene), {plain(obj.name): obj for obj in scene.objects}
    made: dict[str, Any] = {
        name: bpy.data.objects.new(name, None) for name in script.places if plain(name) not in named
    }
    for name, empty in made.items():
        empty.location = (script.places[name] / scale).tolist()
        empty.offbook.noun = script.noun_of(name)
    for name, triangles in script.obstacles.items():
        if plain(name) not in named:
            made[name] = _mesh(name, triangles / scale, "OBSTACLE")
    if crowd is None:
        crowd = made["the crowd"] = _mesh("Crowd", area_of(script) / scale, "CROWD")
        crowd.offbook.count = 0
    for obj in made.values():
        scene.collection.objects.link(obj)
    objects = {k: made.get(name) or named[plain(name)] for k, name in enumerate(script.names)}
    _fill_in(scene, crowd, script, objects | {NO_TARGET: None})
    return crowd


def _fill_in(scene: Any, crowd: Any, script: Script, objects: dict[int, Any]) -> None:
    for group in script.groups:
        _set_group(scene, _fresh(crowd.offbook.groups, group.name), group, objects)
    for cue in script.cues:
        _set_event(scene, _fresh(scene.offbook.events, cue.name), cue, objects)
    crowd.offbook.count = max(crowd.offbook.count, sum(each.size for each in crowd.offbook.groups))


def _set_group(scene: Any, settings: Any, group: Group, objects: dict[int, Any]) -> None:
    settings.nature = group.nature.name
    for name in ("size", "follows", "together", "spreads", "changes_goal"):
        setattr(settings, name, getattr(group, name))
    for name in ("origin", "leader", "attraction", "repulsion"):
        setattr(settings, name, objects[getattr(group, name)])
    for stop in group.stops:
        settings.stops.add().target = objects[stop]
    if math.isfinite(group.splits_at):
        settings.split_frame = clock_of(scene).frame_by(group.splits_at)


def _set_event(scene: Any, settings: Any, cue: Cue, objects: dict[int, Any]) -> None:
    clock = clock_of(scene)
    settings.who, settings.frame = ", ".join(cue.who), clock.frame_by(cue.start)
    settings.duration = round(cue.duration * clock.fps)
    for reaction in cue.reactions:
        each, targets = settings.reactions.add(), [objects[k] for k in reaction.targets]
        each.kind, each.emotion, each.clip = (
            reaction.kind.name,
            reaction.emotion.name,
            reaction.clip,
        )
        if len(targets) > 1:
            each.places = _collection("Escape Areas", targets)
        elif targets:
            each.target = targets[0]


def _fresh(items: Any, name: str) -> Any:
    if name in items:
        items.remove(items.find(name))
    item = items.add()
    item.name = name
    return item


def _collection(name: str, objects: list[Any]) -> Any:
    collection: Any = bpy.data.collections.new(name)
    for obj in dict.fromkeys(objects):
        collection.objects.link(obj)
    return collection


def _mesh(name: str, triangles: Floats, role: str) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    points, faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    middle = points.mean(axis=0)
    mesh.from_pydata((points - middle).tolist(), [], faces.reshape(-1, 3).tolist())
    mesh.validate()
    obj: Any = bpy.data.objects.new(name, mesh)
    obj.offbook.role, obj.location = role, middle.tolist()
    if role != "OBSTACLE":
        obj.display_type, obj.hide_render = "WIRE", True
    return obj
