"""Common slips in a scene, each with the button that fixes it."""

from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import flat_distance, run_starts
from ...core.world.messages import Fix, Level, Message, OffbookError, Remedy
from ...core.world.stage import Stage
from ...core.world.triangles import corner_bounds
from ..baked.store import take_fingerprint

GIANT_FURNITURE = 22  # times a character's height
DISTANT_GOAL = 40
HOPELESS_GOAL = 300
FLOOR_THICKNESS = 0.02  # of a part's width
MILLIMETRES_FROM = 1000
"""Of two sets that are too large, the one whose parts tower by more was modelled in millimetres."""


def view_layer_of(scene: Any) -> Any:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def shared_characters(scene: Any, roots: list[Any]) -> list[Message]:
    """An object has one set of keys, however many scenes it is in."""
    for other in bpy.data.scenes:
        is_baked = other != scene and take_fingerprint(other)
        if is_baked and (shared := set(other.objects).intersection(roots)):
            name = min(obj.name for obj in shared)
            text = (
                f'{name} is also in the scene "{other.name}", whose bake this one overwrites. '
                "For a scene with a bake of its own, make a Full Copy."
            )
            return [Message(Level.WARNING, text, name)]
    return []


def oversized_set(stage: Stage) -> list[Message]:
    """A set modelled in centimetres has tables as tall as towers, and goals a long march away."""
    agents = [character for character in stage.characters if character.track is None]
    if not agents or not len(stage.scenery.triangles):
        return []
    height = np.median([agent.height for agent in agents])
    starts = run_starts(stage.scenery.part_of)
    low, high = corner_bounds(stage.scenery.triangles)
    sizes = np.maximum.reduceat(high, starts) - np.minimum.reduceat(low, starts)
    upright = sizes[sizes[:, 2] > FLOOR_THICKNESS * sizes.max(axis=1), 2]
    marches = [
        flat_distance(stage.targets[goal.targets[0]].position, agent.position) / height
        for agent in agents
        for goal in agent.goals[:1]
        if goal.targets
    ]
    march = np.median(marches) if marches else 0
    towering = np.quantile(upright, 0.25) / height if len(upright) else 0
    if march < HOPELESS_GOAL and (march < DISTANT_GOAL or towering < GIANT_FURNITURE):
        return []
    if len(upright) and towering < GIANT_FURNITURE:
        return []
    times = 1000 if towering > MILLIMETRES_FROM else 100
    text = (
        f"The set looks {times} times too large for {agents[0].name}, who is "
        f"{agents[0].height:.2f} m tall with a goal {march * height:,.0f} m away. "
        "Scale the agents to the set, and the scene's units with them."
    )
    fix = Fix(Remedy.FIT_TO_SET, (times,))
    if march >= HOPELESS_GOAL and len(upright):
        raise OffbookError(text, agents[0].name, fix)
    return [Message(Level.WARNING, text, agents[0].name, fix=fix)]
