"""Copies of a cast's materials that shift their colour for each member. Skin keeps its hue."""

import colorsys
import math
import zlib
from typing import Any

import bpy
import numpy as np

from ...baked.crowd_data import Store
from ...ownership import Kind, key_of, snapshot
from .graphs import Graph, Inputs
from .playback import TINT

COLOUR_INPUTS = ("Base Color", "Color")
# The most that hue, saturation and brightness change, either way, at full variation.
REACH, SKIN_REACH = (0.5, 0.4, 0.6), (0.0, 0.12, 0.6)
UNCHANGED = (0.5, 1.0, 1.0)
SKIN_HUE, SKIN_RANGE, SKIN_EDGE = 0.05, 0.06, 0.05  # fur, wood and leather are in here too
_ORIGINAL = "offbook_original"
_KEY = "tint of "


class Tints:
    """A copy is made afresh when its original changes, unless the animator has changed the copy."""

    def __init__(self, store: Store) -> None:
        self._undo = store.undo
        self._copies: dict[str, Any] = {}

    def apply(self, mesh: Any) -> None:
        for slot, material in enumerate(mesh.materials):
            if material is not None:
                if material.name_full not in self._copies:
                    self._copies[material.name_full] = self._tinted(material)
                mesh.materials[slot] = self._copies[material.name_full]

    def _tinted(self, material: Any) -> Any:
        undo, key = self._undo, _KEY + material.name_full
        earlier = undo.find(Kind.DATA, key)
        digest = _digest(material)
        if earlier is not None and (undo.amend(earlier) or earlier.get(_ORIGINAL) == digest):
            return earlier
        copy = undo.add(material.copy(), key=key)
        copy[_ORIGINAL], copy.use_fake_user = digest, False
        undo.name(copy, f"{material.name} (Crowd)")
        if not _has_nodes(copy):
            _give_nodes(copy)
        graph = Graph(copy.node_tree)
        for socket in list(filter(None, map(_colour_input, copy.node_tree.nodes))):
            colour = socket.links[0].from_socket if socket.is_linked else socket.default_value[:]
            graph.feed(socket, _shifted(graph, colour))
        return copy


def is_up_to_date(material: Any) -> bool:
    """False for a tinted copy whose original has changed. A built-in one goes while unused."""
    if _ORIGINAL not in material:
        return True
    original = bpy.data.materials.get(key_of(material).removeprefix(_KEY))
    return original is None or material[_ORIGINAL] == _digest(original)


def _digest(material: Any) -> int:
    return zlib.crc32(repr(snapshot(material)).encode()) >> 1


def _has_nodes(material: Any) -> bool:
    return bpy.app.version >= (5, 0, 0) or bool(material.node_tree and material.use_nodes)


def _give_nodes(material: Any) -> None:
    material.use_nodes = True
    for node in material.node_tree.nodes:
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = material.diffuse_color
            node.inputs["Roughness"].default_value = material.roughness
            node.inputs["Metallic"].default_value = material.metallic


def _colour_input(node: Any) -> Any:
    is_shader = any(output.type == "SHADER" for output in node.outputs)
    if not is_shader or node.type == "BSDF_TRANSPARENT":
        return None
    sockets = (node.inputs.get(name) for name in COLOUR_INPUTS)
    return next((socket for socket in sockets if socket and socket.type == "RGBA"), None)


def _shifted(graph: Graph, colour: Any) -> Any:
    tint = graph.node("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name=TINT)
    changes = graph.vector("MULTIPLY_ADD", tint.outputs["Vector"], _reach(graph, colour), UNCHANGED)
    hue, saturation, brightness = graph.parts(changes)
    inputs: Inputs = {"Hue": hue, "Saturation": saturation, "Value": brightness, "Color": colour}
    return graph.value("ShaderNodeHueSaturation", inputs)


def _reach(graph: Graph, colour: Any) -> Any:
    """The most that a colour changes. A plain one needs no nodes to tell whether it is skin's."""
    edge, gain = (SKIN_RANGE, SKIN_RANGE + SKIN_EDGE), np.subtract(REACH, SKIN_REACH)
    if isinstance(colour, tuple):
        from_skin = abs(math.remainder(colorsys.rgb_to_hsv(*colour[:3])[0] - SKIN_HUE, 1))
        return SKIN_REACH + gain * np.interp(from_skin, edge, (0, 1))
    hue = graph.value("ShaderNodeSeparateColor", {0: colour}, mode="HSV")
    away = graph.math("PINGPONG", graph.math("SUBTRACT", hue, SKIN_HUE), 0.5)
    freedom = graph.value("ShaderNodeMapRange", {0: away, 1: edge[0], 2: edge[1]})
    return graph.vector("MULTIPLY_ADD", freedom, gain, SKIN_REACH)
