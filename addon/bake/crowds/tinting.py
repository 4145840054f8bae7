"""Copies of a cast's materials, in a team's colour or varied by member. Skin keeps its hue."""

import colorsys
import math
import zlib
from typing import Any

import bpy
import numpy as np

from ....core.perform.names import words
from ...baked.crowd_data import Store
from ...ownership import Kind, key_of, snapshot
from .graphs import Graph, Inputs
from .texture_spaces import groups_under, pin_textures, texture_spaces

TINT = "offbook_tint"
COLOUR_INPUTS = ("Base Color", "Color")
# The most that hue, saturation and brightness change, either way, at full variation.
REACH, SKIN_REACH = (0.5, 0.4, 0.6), (0.0, 0.12, 0.6)
UNCHANGED = (0.5, 1.0, 1.0)
SKIN_HUE, SKIN_RANGE, SKIN_EDGE = 0.05, 0.06, 0.05  # fur, wood and leather are in here too
TEAM_REACH = (0.0, 0.0, 0.25)
GREY, LEAST_BRIGHTNESS = (
    0.12,
    0.45,
)  # a saturation that is not skin's; and of a team's colour on black
NOT_CLOTHES = {"skin", "face", "head", "hair", "beard", "eye", "eyes", "teeth", "mouth", "fur"}
METAL = 0.5
ADDED = "Offbook"
"""The label of the nodes through which a colour passes, by their first colour input."""
Colour = tuple[float, ...]
_ORIGINAL = "offbook_original"
_KEY = "tint of "


class Tints:
    """A copy is made afresh when its original changes, unless the animator has changed the copy."""

    def __init__(self, store: Store, varies: bool) -> None:
        self._undo, self._varies = store.undo, varies
        self._copies: dict[str, Any] = {}

    def copy_of(self, material: Any, team: Colour | None = None) -> Any:
        """Or the material itself, if it will do."""
        if material is None:
            return None
        team = team if team and _may_be_clothes(material) else None
        key = (
            _KEY
            + material.name_full
            + ("" if self._varies and not team else f"\t{team} {self._varies}")
        )
        if key not in self._copies:
            is_needed = self._varies or team or texture_spaces([material])
            self._copies[key] = self._tinted(material, key, team) if is_needed else material
        return self._copies[key]

    def _tinted(self, material: Any, key: str, team: Colour | None) -> Any:
        undo = self._undo
        earlier = undo.find(Kind.DATA, key)
        digest = _digest(material)
        if earlier is not None and (undo.amend(earlier) or earlier.get(_ORIGINAL) == digest):
            return earlier
        copy = undo.add(material.copy(), key=key)
        copy[_ORIGINAL], copy.use_fake_user = digest, False
        undo.name(copy, f"{material.name} ({'Team' if team else 'Crowd'})")
        if not _has_nodes(copy):
            _give_nodes(copy)
        pin_textures(copy.node_tree, undo)
        graph = Graph(copy.node_tree)
        for socket in list(filter(None, map(_colour_input, copy.node_tree.nodes))):
            colour = socket.links[0].from_socket if socket.is_linked else socket.default_value[:]
            if team:
                colour = _dyed(graph, colour, team)
                copy.diffuse_color = colour if isinstance(colour, tuple) else team
            if self._varies:
                colour = _shifted(graph, colour, TEAM_REACH if team else _reach(graph, colour))
            graph.feed(socket, colour)
        return copy


def is_up_to_date(material: Any) -> bool:
    """False for a tinted copy whose original has changed. A built-in one goes while unused."""
    if _ORIGINAL not in material:
        return True
    original = bpy.data.materials.get(key_of(material).removeprefix(_KEY).partition("\t")[0])
    return original is None or material[_ORIGINAL] == _digest(original)


def _digest(material: Any) -> int:
    groups = groups_under(material.node_tree) if material.node_tree else []
    return zlib.crc32("".join(repr(snapshot(each)) for each in (material, *groups)).encode()) >> 1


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


def _may_be_clothes(material: Any) -> bool:
    nodes = material.node_tree.nodes if _has_nodes(material) else ()
    metals = [node.inputs["Metallic"] for node in nodes if node.type == "BSDF_PRINCIPLED"]
    is_metal = any(not each.is_linked and each.default_value > METAL for each in metals)
    return not is_metal and NOT_CLOTHES.isdisjoint(words(material.name))


def _dyed(graph: Graph, colour: Any, team: Colour) -> Any:
    """All but skin takes the team's colour, and keeps its light and shade."""
    if isinstance(colour, tuple):
        _, saturation, brightness = colorsys.rgb_to_hsv(*colour[:3])
        shade = LEAST_BRIGHTNESS + (1 - LEAST_BRIGHTNESS) * min(brightness, 1)
        is_skin = saturation > GREY and _freedom(graph, colour) < 1 / 2
        return colour if is_skin else (*(each * shade for each in team[:3]), colour[3])
    _, saturation, brightness = graph.node(
        "ShaderNodeSeparateColor", {0: colour}, mode="HSV"
    ).outputs
    share = graph.math(
        "MAXIMUM", _freedom(graph, colour), graph.math("LESS_THAN", saturation, GREY)
    )
    dye = graph.vector("MULTIPLY", team[:3], graph.mix(LEAST_BRIGHTNESS, 1, brightness))
    return graph.value("ShaderNodeMixRGB", {0: share, 1: colour, 2: dye}, label=ADDED)


def _shifted(graph: Graph, colour: Any, reach: Any) -> Any:
    tint = graph.node("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name=TINT)
    changes = graph.vector("MULTIPLY_ADD", tint.outputs["Vector"], reach, UNCHANGED)
    hue, saturation, brightness = graph.parts(changes)
    inputs: Inputs = {"Hue": hue, "Saturation": saturation, "Value": brightness, "Color": colour}
    return graph.value("ShaderNodeHueSaturation", inputs, label=ADDED)


def _reach(graph: Graph, colour: Any) -> Any:
    """The most that a colour changes."""
    gain, freedom = np.subtract(REACH, SKIN_REACH), _freedom(graph, colour)
    if isinstance(colour, tuple):
        return SKIN_REACH + gain * freedom
    return graph.vector("MULTIPLY_ADD", freedom, gain, SKIN_REACH)


def _freedom(graph: Graph, colour: Any) -> Any:
    """0 for the hues of skin, and 1 for others. A plain colour needs no nodes to tell."""
    edge = SKIN_RANGE, SKIN_RANGE + SKIN_EDGE
    if isinstance(colour, tuple):
        from_skin = abs(math.remainder(colorsys.rgb_to_hsv(*colour[:3])[0] - SKIN_HUE, 1))
        return np.interp(from_skin, edge, (0, 1))
    hue = graph.value("ShaderNodeSeparateColor", {0: colour}, mode="HSV")
    away = graph.math("PINGPONG", graph.math("SUBTRACT", hue, SKIN_HUE), 0.5)
    return graph.value("ShaderNodeMapRange", {0: away, 1: edge[0], 2: edge[1]})
