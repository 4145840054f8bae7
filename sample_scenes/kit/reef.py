"""A glass tank, and rocks, corals and kelp to put in it. One seed always gives one shape."""

import math
from random import Random
from typing import Any

import bmesh
import bpy
from mathutils import Vector, noise

from ...addon.models.model import Model, Span, about, circle, spread
from ...addon.models.palette import linear, node_of
from .plants import GOLDEN_ANGLE

GLASS, CLEARNESS = "9fe3ee", 0.95
FRAME = 0.16  # metres
ROUGHNESS = 0.3  # of a rock's size
ARCH_STONES = 11
KELP_JOINTS = 14


def tank(x: Span, y: Span, height: float) -> Any:
    """A plinth, a bed of sand, painted walls and a frame for the glass."""
    model = Model("Tank")
    outer_x, outer_y = ((span[0] - FRAME, span[1] + FRAME) for span in (x, y))
    model.box("Iron", outer_x, outer_y, (-1.0, -0.2))
    model.box("Linen", x, y, (-0.2, 0))
    model.box("Blue", x, (y[1], outer_y[1]), (-0.2, height))
    for end in ((outer_x[0], x[0]), (x[1], outer_x[1])):
        model.box("Blue", end, y, (-0.2, height))
    rims_x, rims_y = (
        [(outer_x[0], x[0]), (x[1], outer_x[1])],
        [(outer_y[0], y[0]), (y[1], outer_y[1])],
    )
    for rim_x, rim_y in zip(rims_x, rims_y, strict=True):
        model.box("Iron", rim_x, outer_y, (height, height + FRAME))
        model.box("Iron", x, rim_y, (height, height + FRAME))
        for post_y in rims_y:
            model.box("Iron", rim_x, post_y, (-0.2, height))
    return model.mesh()


def glass(x: Span, y: Span, height: float) -> Any:
    """The front."""
    points = [(end, y[0], z) for end in x for z in (0, height)]
    mesh: Any = bpy.data.meshes.new("Glass")
    mesh.from_pydata(points, [], [(0, 2, 3, 1)])
    paint: Any = bpy.data.materials.new("Set Glass")
    paint.diffuse_color = (*linear(GLASS), 1 - CLEARNESS)
    inputs = node_of(paint, "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = (*linear(GLASS), 1.0)
    inputs["Alpha"].default_value, inputs["Roughness"].default_value = 1 - CLEARNESS, 0.1
    paint.surface_render_method = "BLENDED"
    mesh.materials.append(paint)
    return mesh


def rock(size: tuple[float, float, float], seed: int) -> Any:
    """With its middle at the origin, to be sunk halfway into the sand."""
    model = Model("Rock")
    _stone(model, "Travertine" if seed % 2 else "Steel", Vector(), Vector(size) / 2, seed)
    return model.mesh()


def arch(span: float, height: float, thickness: float) -> Any:
    """Of boulders, across X."""
    model = Model("Arch")
    for seed, angle in enumerate(spread(0, math.pi, ARCH_STONES)):
        middle = Vector((span / 2 * math.cos(angle), 0, height * math.sin(angle)))
        size = thickness * (0.85 - 0.25 * math.sin(angle))
        _stone(model, "Travertine", middle, Vector((size, size, size)), seed)
    return model.mesh()


def coral(paint: str, height: float, seed: int) -> Any:
    model, chance = Model("Coral"), Random(seed)
    for index in range(9):
        with model.moved(turn=index * GOLDEN_ANGLE):
            fork = Vector((chance.uniform(0.1, 0.35), 0, chance.uniform(0.35, 0.6))) * height
            model.rod(paint, [(0, 0, 0), fork], height / 22, sides=5)
            for side in (-1, 1):
                tip = fork + Vector((0.12, 0.13 * side, chance.uniform(0.2, 0.4))) * height
                model.rod(paint, [fork, tip], height / 30, sides=4)
    return model.mesh()


def kelp(height: float, seed: int) -> Any:
    model, chance = Model("Kelp"), Random(seed)
    for index, root in enumerate(circle(0.18, 6)):
        top, sway = height * chance.uniform(0.55, 1), chance.uniform(0, math.tau)
        points = []
        for share in spread(0, 1, KELP_JOINTS):
            lean = 0.22 * share * math.sin(sway + 7 * share) + 0.3 * share
            edges = about(0.03 + 0.16 * math.sin(math.pi * share) ** 0.5 if share < 1 else 0.02)
            points += [(lean, edge, top * share) for edge in edges]
        blade = [(k, k + 1, k + 3, k + 2) for k in range(0, len(points) - 2, 2)]
        with model.moved(root, index * GOLDEN_ANGLE):
            model.faces("Leaf" if index % 2 else "Shoot", points, blade)
    return model.mesh()


def _stone(model: Model, paint: str, middle: Any, radii: Any, seed: int) -> None:
    ball: Any = bmesh.new()
    bmesh.ops.create_icosphere(ball, subdivisions=2, radius=1)
    grain = Vector((7.3 * seed, 0, 0))
    points = [
        middle + radii * vertex.co * (1 + ROUGHNESS * noise.noise(1.4 * vertex.co + grain))
        for vertex in ball.verts
    ]
    model.faces(paint, points, [[vertex.index for vertex in face.verts] for face in ball.faces])
    ball.free()
