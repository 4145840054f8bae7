"""The skeleton of a creature that is no humanoid: the legs that were seen to walk, and its head."""

from collections.abc import Sequence

import numpy as np

from ...core.perform.names import body_part
from ...core.perform.skeleton.slots import LEG
from ...core.world.clips import Skeleton
from .anatomy import Foot, find_hip_and_knee
from .controls import Controls, find_controls
from .gaits import Cycle, Space
from .probing import Prober
from .stand_in import StandIn

WHOLE_LEG = (*LEG, "Toe")


def creature_controls(
    rig: StandIn, walk: Cycle, feet: list[Foot], space: Space
) -> tuple[Skeleton, Controls]:
    """Its legs are listed only if all of them can be bent."""
    rig.sample(walk.motion.mean_pose().values)
    prober = Prober(rig, space.height)
    found = [find_hip_and_knee(rig, walk.matrices, foot, feet, space.height) for foot in feet]
    legs = [(*top, foot.ankle, foot.sole) for top, foot in zip(found, feet, strict=True) if top]
    neck = _neck(prober)
    skeleton, controls = _rigged(prober, legs if len(legs) == len(feet) else [], neck, space)
    if all(map(controls.bends, skeleton.legs)):
        return skeleton, controls
    return _rigged(prober, [], neck, space)


def _rigged(
    prober: Prober, legs: Sequence[tuple[int, ...]], neck: dict[str, int], space: Space
) -> tuple[Skeleton, Controls]:
    tops = [leg[0] for leg in legs]
    above = [prober.rig.ancestors(top) for top in tops] or [[0]]
    hips = next(node for node in above[0] if all(node in each for each in above))
    nodes, parents, places = {"Hips": hips}, [-1], []
    chains = [
        {f"{part}.{n}": node for part, node in zip(WHOLE_LEG, leg, strict=True)}
        for n, leg in enumerate(legs)
    ]
    for chain in (*chains, neck):
        places.append(list(range(len(nodes), len(nodes) + len(chain))))
        parents += [0, *places[-1]][: len(chain)]
        nodes |= chain
    rest = space.points(prober.places[list(nodes.values())])
    joints = np.array(places[:-1], dtype=int).reshape(-1, len(WHOLE_LEG))
    skeleton = Skeleton(tuple(nodes), np.array(parents), rest, joints)
    fixed = joints[:, -1].tolist() if legs else [0]
    return skeleton, find_controls(prober, skeleton, list(nodes.values()), fixed)


def _neck(prober: Prober) -> dict[str, int]:
    nodes = prober.rig.nodes

    def named(word: str) -> list[int]:
        found = [index for index, node in enumerate(nodes) if body_part(node.name) == (word, "")]
        found = [index for index in found if index > 0 and not nodes[index].constrained]
        return sorted(found, key=lambda index: not nodes[index].is_bone)

    head = next((node for node in named("head") if prober.turns(node, node)), None)
    if head is None:
        return {}
    neck = next((node for node in named("neck") if prober.turns(node, head)), None)
    return {"Head": head} if neck is None else {"Neck": neck, "Head": head}
