"""Renders the pictures of the cast, or contact sheets of its clips. Needs `bpy` and `offbook`.

python docs/pictures/cast.py                          the manual's pictures
python docs/pictures/cast.py dog.png DOG              every clip of a kind
python docs/pictures/cast.py dog.png DOG Walk Run     some of them
"""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy  # isort: skip  (bmesh can be imported only after it)
import bmesh
import numpy as np
from mathutils import Matrix, Vector

from offbook.addon import actions
from offbook.addon.cast import build_character

IMAGES = Path(__file__).resolve().parents[1] / "images"
PAPER = (0.86, 0.85, 0.82)
INK = (0.1, 0.1, 0.12, 1)
TILT_DEGREES = 8
ROW_SLACK = 1.16
# The turn of each pose in a clip's row: a run of side views, then three-quarter views.
SHEET_TURNS = (90,) * 6 + (30,) * 4
SHEET_PIXELS, MANUAL_PIXELS = 1800, 1400


class Shot(NamedTuple):
    kind: str
    variant: int
    clip: str
    share: float
    turn: float


# Each row is drawn to one scale.
LINE_UP = {
    "Person, Child and Dog": (
        Shot("HUMAN", 0, "Wave", 0.4, 20),
        Shot("HUMAN", 1, "Walk", 0, 50),
        Shot("HUMAN", 2, "Talk", 0.7, 25),
        Shot("HUMAN", 3, "Listen", 0, -35),
        Shot("HUMAN", 4, "Run", 0.4, 60),
        Shot("HUMAN", 8, "Walk", 0.5, -40),
        Shot("HUMAN", 6, "Idle", 0, -20),
        Shot("CHILD", 0, "Run", 0.9, 55),
        Shot("CHILD", 1, "Point", 0.5, 55),
        Shot("DOG", 0, "Sit", 0.6, -35),
        Shot("DOG", 1, "Walk", 0.2, -60),
    ),
    "Some of a crowd's people": tuple(
        Shot("HUMAN", 1000 + extra, "Walk", extra * 0.3 % 1, 25) for extra in range(16)
    ),
    "Bird and Fish": (
        Shot("BIRD", 0, "Walk", 0, 60),
        Shot("BIRD", 3, "Eat", 0.14, -70),
        Shot("BIRD", 1, "Land", 0.26, 35),
        Shot("FISH", 0, "Swim", 0.3, 65),
        Shot("FISH", 1, "Swim", 0.3, -65),
    ),
    "Shark and Merman": (
        Shot("SHARK", 0, "Bite", 0.3, 60),
        Shot("MERMAN", 0, "Swim Fast", 0.3, 70),
        Shot("MERMAN", 2, "Wave", 0.4, -30),
        Shot("MERMAN", 1, "Hide", 0.3, -60),
    ),
    "T-Rex and Raptor": (
        Shot("TREX", 0, "Roar", 0.45, 65),
        Shot("RAPTOR", 0, "Run", 0.4, 70),
        Shot("RAPTOR", 1, "Roar", 0.45, -60),
    ),
}
FACES = (("HUMAN", 0, 0), ("HUMAN", 1, -15), ("MERMAN", 0, 15), ("CHILD", 0, -10))  # with turns
EXPRESSIONS = {
    "At rest": {},
    "Happy": {"mouthSmile": 0.9, "cheekSquint": 0.7},
    "Sad": {"browInnerUp": 1, "browDown": 0.3, "mouthFrown": 0.9, "eyeLookDown": 0.3},
    "Angry": {"browDown": 1, "eyeSquint": 0.5, "mouthPress": 0.8, "mouthFrown": 0.3},
    "Afraid": {"browInnerUp": 1, "eyeWide": 1, "mouthStretch": 0.9, "jawOpen": 0.3},
    "Surprised": {"browInnerUp": 0.9, "browOuterUp": 1, "eyeWide": 0.9, "jawOpen": 0.7},
    "Disgusted": {"noseSneer": 1, "mouthUpperUp": 0.8, "mouthFrown": 0.5, "browDown": 0.4},
    "Tired": {"eyeBlink": 0.55, "browInnerUp": 0.3, "mouthFrown": 0.25, "eyeLookDown": 0.3},
}


def empty_scene() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.shading.studio_light = "outdoor.sl"
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.exposure = 0.9
    scene.world = bpy.data.worlds.new("Paper")
    scene.world.color = [channel / 2**scene.view_settings.exposure for channel in PAPER]
    return scene


def snapshot(rig: Any, action: Any, share: float, turn: float) -> Any:
    """A still mesh of the rig, part of the way through an action and turned to the camera."""
    actions.assign(rig.animation_data, action)
    subframe, frame = math.modf(action.frame_range[1] * share)
    bpy.context.scene.frame_set(int(frame), subframe=subframe)
    skin = rig.children[0]
    skin.hide_render = True
    mesh = bpy.data.meshes.new_from_object(
        skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    )
    tilt = Matrix.Rotation(math.radians(TILT_DEGREES), 4, "X")
    mesh.transform(tilt @ Matrix.Rotation(math.radians(turn), 4, "Z") @ rig.matrix_world)
    return mesh


def clips_of(rig: Any) -> dict[str, Any]:
    tracks = rig.animation_data.nla_tracks
    return {track.name.partition(" ")[2]: track.strips[0].action for track in tracks}


def bounds(meshes: Sequence[Any]) -> tuple[Any, Any]:
    points = np.array([vertex.co for mesh in meshes for vertex in mesh.vertices])
    return points.min(axis=0), points.max(axis=0)


def width_of(mesh: Any) -> float:
    low, high = bounds([mesh])
    return high[0] - low[0]


def place(data: Any, x: float, z: float) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    placed.location = (x, 0, z)
    bpy.context.scene.collection.objects.link(placed)
    return placed


def caption(words: str, z: float, size: float) -> None:
    text = bpy.data.curves.new(words, "FONT")
    text.body, text.size = words, size
    ink = bpy.data.materials.new("Caption")
    ink.diffuse_color = INK
    text.materials.append(ink)
    place(text, size / 2, z).rotation_euler.x = math.pi / 2


def render_rows(rows: dict[str, list[Any]], path: Path, pixels: int) -> None:
    """Lay out captioned rows of meshes, each on its own floor line, and render them."""
    widths = {mesh: width_of(mesh) for row in rows.values() for mesh in row}
    width = ROW_SLACK * max(sum(widths[mesh] for mesh in row) for row in rows.values())
    text_size = width / 60
    top = 0.0
    for words, row in rows.items():
        low, high = bounds(row)
        caption(words, top - text_size, text_size)
        floor = top - text_size * 1.4 - high[2]
        gap = (width - sum(widths[mesh] for mesh in row)) / (len(row) + 1)
        x = gap
        for mesh in row:
            place(mesh, x - bounds([mesh])[0][0], floor)
            x += widths[mesh] + gap
        top = floor + min(low[2], 0) - text_size / 2

    scene = bpy.context.scene
    scene.camera = place(bpy.data.cameras.new("Camera"), width / 2, top / 2)
    scene.camera.location += Vector((0, -50, 0))
    scene.camera.rotation_euler.x = math.pi / 2
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = max(width, -top)
    scene.render.resolution_x = pixels
    scene.render.resolution_y = round(pixels * -top / width)
    scene.render.image_settings.file_format = "JPEG" if path.suffix == ".jpg" else "PNG"
    scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def contact_sheet(path: Path, kind: str, names: Sequence[str]) -> None:
    rig = build_character(kind, empty_scene().collection)
    clips = clips_of(rig)
    rows = {}
    for name in names or clips:
        rows[name] = []
        for turn in dict.fromkeys(SHEET_TURNS):
            count = SHEET_TURNS.count(turn)
            rows[name] += [snapshot(rig, clips[name], i / count, turn) for i in range(count)]
    render_rows(rows, path, SHEET_PIXELS)


def line_up(path: Path) -> None:
    scene = empty_scene()
    rows = {}
    for words, shots in LINE_UP.items():
        rows[words] = []
        for shot in shots:
            rig = build_character(shot.kind, scene.collection, shot.variant)
            rows[words].append(snapshot(rig, clips_of(rig)[shot.clip], shot.share, shot.turn))
        to_one_width = Matrix.Scale(1 / sum(map(width_of, rows[words])), 4)
        for mesh in rows[words]:
            mesh.transform(to_one_width)
    render_rows(rows, path, MANUAL_PIXELS)


def portrait(rig: Any, shapes: dict[str, float], turn: float) -> Any:
    """A still mesh of the head alone, with an expression."""
    skin = rig.children[0]
    skin.hide_render = True
    for key in skin.data.shape_keys.key_blocks:
        key.value = shapes.get(key.name.removesuffix("Left").removesuffix("Right"), 0)
    head = bmesh.new()
    head.from_object(skin, bpy.context.evaluated_depsgraph_get())
    in_the_head = {skin.vertex_groups[name].index for name in ("Head", "Jaw")}
    weights = head.verts.layers.deform.active
    body = [vertex for vertex in head.verts if in_the_head.isdisjoint(vertex[weights].keys())]
    bmesh.ops.delete(head, geom=body)
    head.transform(Matrix.Rotation(math.radians(turn), 4, "Z"))
    head.transform(Matrix.Translation(-rig.data.bones["Head"].head_local))
    mesh = bpy.data.meshes.new("Portrait")
    head.to_mesh(mesh)
    head.free()
    for material in skin.data.materials:
        mesh.materials.append(material)
    mesh.transform(Matrix.Scale(1 / width_of(mesh), 4))
    return mesh


def faces(path: Path) -> None:
    scene = empty_scene()
    rows = {}
    for kind, variant, turn in FACES:
        rig = build_character(kind, scene.collection, variant, clips=False)
        words = f"{rig.name.partition('.')[0]}, Variant {variant}"
        rows[words] = [portrait(rig, shapes, turn) for shapes in EXPRESSIONS.values()]
    render_rows(rows, path, MANUAL_PIXELS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path)
    parser.add_argument("kind", nargs="?", default="HUMAN")
    parser.add_argument("clips", nargs="*")
    arguments = parser.parse_args()
    if arguments.path:
        contact_sheet(arguments.path, arguments.kind, arguments.clips)
    else:
        line_up(IMAGES / "cast.jpg")
        faces(IMAGES / "cast-faces.jpg")
