"""Keeps textures on Generated and Object coordinates from sliding over a moving member.

Blender works those out from a pose's own points. So a look's vertices keep the coordinates that
they have at rest, and copies of its materials read them from there.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ....core.world.arrays import TINY, Floats, transform
from ...ownership import Transaction
from ...spatial.geometry import world_matrix
from .graphs import Graph

GENERATED, OBJECT = "offbook_generated", "offbook_object"
Coordinates = Callable[[Any, Floats], Floats]
"""From an evaluated instance and its points."""
_GENERATED_UNLESS_LINKED = {
    f"TEX_{kind}"
    for kind in ("BRICK", "CHECKER", "GABOR", "GRADIENT", "MAGIC", "NOISE", "VORONOI", "WAVE")
}


def texture_spaces(materials: Iterable[Any]) -> dict[str, Coordinates]:
    """Those that some materials use, by the name of an attribute."""
    trees = (each.node_tree for each in materials if each and each.node_tree)
    return {name: space for tree in trees for _, name, space in _uses_under(tree)}


def pin_textures(tree: Any, undo: Transaction) -> None:
    """In a copy's nodes. Any group that has to change is copied too."""
    graph = Graph(tree)
    for socket, name, _ in list(_uses(tree)):
        stored = graph.node("ShaderNodeAttribute", attribute_name=name)
        graph.feed(socket, stored.outputs["Vector"])
    for node in _groups(tree):
        if any(_uses_under(node.node_tree)):
            original, node.node_tree = node.node_tree, undo.add(node.node_tree.copy())
            node.node_tree.use_fake_user = False
            undo.name(node.node_tree, f".{original.name} (Crowd)")
            pin_textures(node.node_tree, undo)


def groups_under(tree: Any) -> list[Any]:
    return [
        each for node in _groups(tree) for each in (node.node_tree, *groups_under(node.node_tree))
    ]


def _groups(tree: Any) -> list[Any]:
    return [node for node in tree.nodes if node.type == "GROUP" and node.node_tree]


def _uses_under(tree: Any) -> Iterator[tuple[Any, str, Coordinates]]:
    return (use for each in (tree, *groups_under(tree)) for use in _uses(each))


def _uses(tree: Any) -> Iterator[tuple[Any, str, Coordinates]]:
    """Each socket that takes such coordinates, with their attribute."""
    for link in (each for each in tree.links if each.from_node.type == "TEX_COORD"):
        if link.from_socket.identifier == "Generated":
            yield link.to_socket, GENERATED, _generated
        elif link.from_socket.identifier == "Object":
            obj = link.from_node.object
            name = f"{OBJECT}_{zlib.crc32(obj.name_full.encode()):x}" if obj else OBJECT
            yield link.to_socket, name, partial(_in_object, obj)
    for node in (each for each in tree.nodes if each.type in _GENERATED_UNLESS_LINKED):
        if (socket := node.inputs.get("Vector")) and not socket.is_linked:
            yield socket, GENERATED, _generated


def _generated(instance: Any, points: Floats) -> Floats:
    data = instance.object.data if instance.is_instance else instance.object.original.data
    middle, half = np.array(data.texspace_location), np.array(data.texspace_size)
    return np.asarray((points - middle) / (2 * half + TINY) + 1 / 2)


def _in_object(obj: Any, instance: Any, points: Floats) -> Floats:
    if obj is None:
        return points
    return transform(np.array(world_matrix(obj).inverted_safe() @ instance.matrix_world), points)
