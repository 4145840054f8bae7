"""Copies of a cast's materials that shift their colour for each member. Skin keeps its hue."""

import zlib
from typing import Any

import bpy

from ...baked.crowd_data import Store
from ...ownership import Kind, snapshot
from .graphs import Graph, Inputs
from .playback import TINT

COLOUR_INPUTS = ("Base Color", "Color")
# The most that each changes, either way, at full variation.
HUE, SATURATION, BRIGHTNESS = 0.5, 0.4, 0.6
SKIN_HUE, SKIN_RANGE, SKIN_EDGE = 0.05, 0.06, 0.05  # fur, wood and leather are in here too
SKIN_SATURATION = 0.3  # of the change that the rest gets
UNCHANGED_HUE = 0.5
_ORIGINAL = "offbook_original"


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
        undo, key = self._undo, f"tint of {material.name_full}"
        earlier = undo.find(Kind.DATA, key)
        digest = zlib.crc32(repr(snapshot(material)).encode()) >> 1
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
    hue, saturation, brightness = graph.parts(tint.outputs["Vector"])
    own_hue = graph.value("ShaderNodeSeparateColor", {0: colour}, mode="HSV")
    from_skin = graph.math("PINGPONG", graph.math("SUBTRACT", own_hue, SKIN_HUE), 0.5)
    ends: Inputs = {0: from_skin, 1: SKIN_RANGE, 2: SKIN_RANGE + SKIN_EDGE}
    freedom = graph.value("ShaderNodeMapRange", ends)
    hue = graph.math("MULTIPLY", hue, freedom)
    saturation = graph.math("MULTIPLY", saturation, graph.mix(SKIN_SATURATION, 1, freedom))
    inputs: Inputs = {
        "Hue": graph.math("MULTIPLY_ADD", hue, HUE, UNCHANGED_HUE),
        "Saturation": graph.math("MULTIPLY_ADD", saturation, SATURATION, 1),
        "Value": graph.math("MULTIPLY_ADD", brightness, BRIGHTNESS, 1),
        "Color": colour,
    }
    return graph.value("ShaderNodeHueSaturation", inputs)
