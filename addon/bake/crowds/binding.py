"""Finds which of a stand-in's bones and objects each vertex of its surface follows."""

from typing import Any

import numpy as np

from ....core.perform.crowd.skinning import NO_JOINT, Skin, Weights
from ....core.world.arrays import Floats, Ints, Mask, length, transform
from ...rigs.stand_in import StandIn
from ...scene.crowds.actors import Actor, Binding
from .meshes import at_rest, surfaces, world_points

INFLUENCES = 4  # the bones to a vertex that every engine reads
FAINTEST = 1e-3  # exporters drop weights that are much smaller
MOST_BLENDS = 96  # sets of weights. With more, Preserve Volume is left to corrections.
DECIMALS = 3


def weights_of(obj: Any, numbers: dict[str, int], unweighted: int) -> Weights:
    """Of an evaluated object, by the numbers of some bones. Its other vertices all get one bone."""
    bone_of = {group.index: numbers.get(group.name) for group in obj.vertex_groups}
    shape = len(obj.data.vertices), INFLUENCES
    bones, shares = np.full(shape, unweighted), np.zeros(shape)
    for row, vertex in enumerate(obj.data.vertices if numbers else ()):
        pulls = [
            (each.weight, bone)
            for each in vertex.groups
            if (bone := bone_of.get(each.group)) is not None and each.weight > FAINTEST
        ]
        for place, pull in enumerate(sorted(pulls, reverse=True)[:INFLUENCES]):
            shares[row, place], bones[row, place] = pull
    shares[shares[:, 0] == 0, 0] = 1
    return Weights(bones, shares / shares.sum(axis=1, keepdims=True))


def bind(rig: StandIn, actor: Actor) -> Binding:
    with at_rest(rig) as layer:
        points = transform(actor.space, world_points(layer))
        found = [_followed(rig, each) for each in surfaces(layer)]
        bound = rig.matrices()
    for number, node in enumerate(rig.nodes):
        if node.is_bone:
            bone = rig.parts[node.part].data.bones[node.name]
            bound[number] = bound[_node_of(rig, node.part)] @ np.array(bone.matrix_local)
    followed, shares, keeps_volume = map(np.concatenate, zip(*found, strict=True))
    followed = np.where(shares > 0, followed, followed[:, :1])
    joints = actor.joint_nodes
    nodes = np.union1d(followed, joints)
    weights = Weights(np.searchsorted(nodes, followed), shares)
    joint_of = _joints_of(rig, nodes, joints, points, weights.bones[:, 0])
    bound = actor.space @ bound
    joint_bones, joint_points = np.searchsorted(nodes, joints), bound[joints, :3, 3]
    handles, blends = _with_blends(weights, keeps_volume, len(nodes))
    skin = Skin(points, handles, blends, joint_of, joint_bones, joint_points)
    return Binding(skin, nodes, np.linalg.pinv(bound[nodes]))


def _node_of(rig: StandIn, part: int) -> int:
    return next(number for number, node in enumerate(rig.nodes) if node.part == part)


def _followed(rig: StandIn, instance: Any) -> tuple[Ints, Floats, Mask]:
    """By vertex: nodes, their shares, and whether they are blended so as to keep the volume."""
    part = (instance.parent if instance.is_instance else instance.object).original
    deformers = [] if instance.is_instance else part.modifiers
    deformers = [m for m in deformers if m.type == "ARMATURE" and m.show_render]
    deformers = [each for each in deformers if each.object in rig.parts][:1]
    numbers = {
        node.name: number
        for each in deformers
        for number, node in enumerate(rig.nodes)
        if node.is_bone and node.deforms and rig.parts[node.part] == each.object
    }
    nodes, shares = weights_of(instance.object, numbers, _node_of(rig, rig.parts.index(part)))
    keeps_volume = any(each.use_deform_preserve_volume for each in deformers)
    return nodes, shares, keeps_volume & (shares[:, 1] > 0)


def _joints_of(rig: StandIn, nodes: Ints, joints: Ints, points: Floats, strongest: Ints) -> Ints:
    """The nearest above each node. One that hangs from none goes with the skin beside its own."""
    numbers = {node: joint for joint, node in reversed(list(enumerate(joints.tolist())))}
    lines = ([node, *rig.ancestors(node)] for node in nodes.tolist())
    found = np.array([next((numbers[n] for n in line if n in numbers), NO_JOINT) for line in lines])
    known = np.flatnonzero(found[strongest] != NO_JOINT)
    for bone in np.flatnonzero(found == NO_JOINT) if len(known) else ():
        if (own := strongest == bone).any():
            gaps = length(points[known] - points[own].mean(axis=0))
            found[bone] = found[strongest[known[gaps.argmin()]]]
    return found


def _with_blends(weights: Weights, keeps_volume: Mask, bones: int) -> tuple[Weights, Weights]:
    """A handle of its own for each set of weights that keeps the volume, if there are few."""
    sets = np.column_stack(weights)[keeps_volume].round(DECIMALS)
    sets, which = np.unique(sets, axis=0, return_inverse=True)
    if len(sets) > MOST_BLENDS:
        sets = sets[:0]
    else:
        weights.bones[keeps_volume] = bones + which.reshape(-1, 1)
        weights.shares[keeps_volume] = np.eye(INFLUENCES)[0]
    used = weights.shares.any(axis=0)
    blends = Weights(sets[:, :INFLUENCES].astype(int), sets[:, INFLUENCES:].astype(float))
    return Weights(weights.bones[:, used], weights.shares[:, used]), blends
