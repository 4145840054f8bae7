"""Rocks, cliffs and a sea bed, and the directing of characters who plan."""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Any

import bpy

from ...addon.models.model import Model, Point, Span, about, circle
from ...addon.models.palette import linear, node_of
from ...addon.ui.programs.panels import give_preset
from .company import Agent
from .layout import Layout

ROCK_SIDES = 10
ROCK_PROFILE = ((1.12, -0.03), (1.0, 0.15), (0.97, 0.5), (0.92, 0.82), (0.55, 1.0))
"""Shares of its radius and of its height."""
SEA_DEPTH = 5.0
SEA_COLOUR = "2f8fae"


def rock(radius: float, height: float, seed: int = 0, paint: str = "Steel") -> Any:
    """A rough stack, with sides too steep to climb."""
    model, chance = Model("Rock"), Random(seed)
    _stack(model, paint, (0, 0), radius, height, chance)
    return model.mesh()


def cliff(line: Sequence[Point], radius: float, height: float, paint: str = "Walnut") -> Any:
    """Stacks that stand shoulder to shoulder along a line."""
    model, chance = Model("Cliff"), Random(len(line))
    for start, end in pairwise(line):
        count = math.ceil(math.dist(start, end) / (0.9 * radius))
        for index in range(count + (end is line[-1])):
            at = [a + (b - a) * index / count for a, b in zip(start, end, strict=True)]
            _stack(model, paint, at, radius, height * chance.uniform(0.85, 1.25), chance)
    return model.mesh()


def split_rock(length: float, depth: float, crack: float) -> Any:
    """A ridge along X as high as the sea, cleft across its middle."""
    model, near, far = Model("Ridge"), crack / 2, length / 2
    half = [(near + 0.6, -0.5), (0.5 * far, -0.62), (0.9 * far, -0.4), (far, 0.05)]
    half += [(0.8 * far, 0.5), (0.4 * far, 0.6), (near + 0.6, 0.5), (near, 0.25), (near, -0.25)]
    for side, height in ((-1, 1.2), (1, 1.35)):
        outline = [(side * x, y * depth, -0.2) for x, y in half]
        model.prism("Travertine", outline, (0, 0, height * SEA_DEPTH))
    return model.mesh()


def arch(span: float, clearance: float, paint: str = "Travertine") -> Any:
    """A stone bow across X, which springs from the cliffs on either side."""
    model = Model("Arch")
    angles = [math.pi * index / 8 for index in range(9)]
    bow = [(0.62 * span * math.cos(a), 0, clearance + 0.3 * span * math.sin(a)) for a in angles]
    model.rod(paint, bow, span / 7)
    for point in bow:
        model.ball(paint, point, span / 6.5, sides=6)
    return model.mesh()


def ground(name: str, paint: str, x: Span, y: Span) -> Any:
    model = Model(name)
    model.box(paint, x, y, (-0.5, 0))
    return model.mesh()


def zone(layout: Layout, name: str, x: Span, y: Span, z: Span = (0, 1)) -> Any:
    """A Place: a box that shows as wire and never renders."""
    model = Model(name)
    model.box("Cyan", x, y, z)
    box = layout.put(model.mesh())
    box.offbook.role, box.display_type, box.hide_render = "PLACE", "WIRE", True
    return box


def sea(scene: Any, width: float) -> Any:
    """A sandy bed in blue light. Returns the volume of water that swimmers keep to."""
    bed, chance = Layout(scene, "Sea Bed"), Random(0)
    bed.put(ground("Sand", "Linen", about(3 * width), about(3 * width)))
    weeds = Model("Weed")
    for _ in range(round(2 * width)):
        x, y = (chance.uniform(-0.7, 0.7) * width for _ in range(2))
        for lean_x, lean_y in circle(0.25, 3):
            top = (x + lean_x, y + lean_y, chance.uniform(0.5, 1.3))
            weeds.rod(chance.choice(("Leaf", "Shoot")), [(x, y, 0), top], 0.05, sides=3)
    bed.put(weeds.mesh()).offbook.role = "IGNORE"
    scene.world.color = linear(SEA_COLOUR)
    node_of(scene.world, "BACKGROUND").inputs["Color"].default_value = (*linear(SEA_COLOUR), 1)
    return zone(bed, "Water", about(width), about(width), (0, SEA_DEPTH))


def reef(scene: Any, rocks: Sequence[tuple[float, float, float]]) -> None:
    """Sea stacks that break the surface, each given as x, y and radius."""
    layout = Layout(scene, "Rocks")
    for seed, (x, y, radius) in enumerate(rocks):
        layout.put(rock(radius, SEA_DEPTH * (1.15 + 0.1 * (seed % 3)), seed, "Travertine"), (x, y))


def plan_by(agent: Agent, preset: str, **parameters: Any) -> None:
    """Pick a preset and fill in its parameters, as the Program panel does."""
    give_preset(agent.rig, preset)
    for name, value in parameters.items():
        setting = agent.rig.offbook.program_settings[name]
        setattr(setting, setting.kind.lower(), value.rig if isinstance(value, Agent) else value)


def table_text(name: str, rows: str) -> Any:
    text: Any = bpy.data.texts.new(name)
    text.from_string(rows)
    return text


def _stack(
    model: Model, paint: str, at: Point, radius: float, height: float, chance: Random
) -> None:
    points = [
        (at[0] + x * swell, at[1] + y * swell, height * rise)
        for share, rise in ROCK_PROFILE
        for x, y in circle(radius * share, ROCK_SIDES)
        for swell in [chance.uniform(0.94, 1.06)]
    ]
    top = len(points) - ROCK_SIDES
    faces = [list(range(ROCK_SIDES)), list(range(top, len(points)))]
    for here in range(top):
        beside = here - here % ROCK_SIDES + (here + 1) % ROCK_SIDES
        faces += [
            [here, beside, beside + ROCK_SIDES],
            [here, beside + ROCK_SIDES, here + ROCK_SIDES],
        ]
    model.faces(paint, points, faces)
