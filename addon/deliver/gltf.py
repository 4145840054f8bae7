"""Adds the animation to a glTF that Blender has written of a still scene.

Its own exporter samples every bone on every frame in Python, and writes a mesh again for each
member who wears it. Here the keys are arrays already, and such members share one mesh.
"""

import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...core.perform.rotations import NO_TURN, compose, inverse, rotate
from ...core.world.arrays import Floats, unit

HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
ALIGNMENT = 4
FLOAT = 5126
STILL = 1e-6
Y_UP, FLIP = [0, 2, 1], np.array([1, 1, -1])
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}


class Keys(NamedTuple):
    """By frame, after one row for how the object was written. Turns are (w, x, y, z)."""

    location: Floats
    rotation: Floats
    scale: Floats


class Played(NamedTuple):
    """What one object does. Each part may be lacking."""

    keys: Keys | None = None
    bones: dict[str, tuple[Floats, Floats]] = {}
    """Their own locations and rotations."""
    weights: Floats | None = None


class Twin(NamedTuple):
    """A rig that is not in the file yet, with its one skin, and is like one that is."""

    of: str
    name: str
    skin: str


def animate(path: Path, played: dict[str, Played], twins: list[Twin], seconds: Floats) -> None:
    """Objects are known by their names."""
    file = _File(path.read_bytes(), seconds)
    nodes = file.document.get("nodes", [])
    joints = {joint for skin in file.document.get("skins", ()) for joint in skin["joints"]}
    named = {node["name"]: index for index, node in enumerate(nodes) if index not in joints}
    for twin in twins:
        named[twin.name], named[twin.skin] = file.copy(named[twin.of], twin)
    for name, (keys, bones, weights) in played.items():
        node = named[name]
        if keys:
            _move(file, node, keys)
        for joint in file.under(node) if bones else ():
            if "mesh" not in nodes[joint] and joint != node:
                _pose(file, joint, *bones[nodes[joint]["name"]])
        if weights is not None:
            file.key(node, "weights", weights[1:])
    file.save(path)


def _move(file: "_File", node: int, keys: Keys) -> None:
    added = NO_TURN
    if "camera" in file.document["nodes"][node]:  # which looks along another axis in a glTF
        added = compose(inverse(_y_up(keys.rotation[0])), file.rotation_of(node))
    file.key(node, "translation", keys.location[1:, Y_UP] * FLIP)
    file.key(node, "rotation", np.roll(unit(compose(_y_up(keys.rotation[1:]), added)), -1, axis=1))
    file.key(node, "scale", keys.scale[1:, Y_UP])


def _pose(file: "_File", joint: int, location: Floats, rotation: Floats) -> None:
    """It was written at rest, and keeps its bone's own axes."""
    rest, place = file.rotation_of(joint), file.document["nodes"][joint].get("translation", 0)
    if np.abs(location).max() > STILL:
        file.key(joint, "translation", rotate(rest, location[1:]) + place, keeps_rest=True)
    if np.abs(rotation - NO_TURN).max() > STILL:
        turns = np.roll(unit(compose(rest, rotation[1:])), -1, axis=1)
        file.key(joint, "rotation", turns, keeps_rest=True)


def _y_up(rotation: Floats) -> Floats:
    return np.concatenate([rotation[..., :1], rotation[..., 1:][..., Y_UP] * FLIP], axis=-1)


class _File:
    def __init__(self, data: bytes, seconds: Floats) -> None:
        length, _ = CHUNK.unpack_from(data, HEADER.size)
        start = HEADER.size + CHUNK.size
        self.document: dict[str, Any] = json.loads(data[start : start + length])
        self._binary = bytearray(data[start + length + CHUNK.size :])
        self._seconds, self._times = seconds.astype(np.float32), -1
        self._channels: list[dict[str, Any]] = []
        self._samplers: list[dict[str, Any]] = []

    def under(self, node: int) -> list[int]:
        """It and all that hangs from it."""
        children = self.document["nodes"][node].get("children", ())
        return [node, *(each for child in children for each in self.under(child))]

    def rotation_of(self, node: int) -> Floats:
        x, y, z, w = self.document["nodes"][node].get("rotation", (0.0, 0.0, 0.0, 1.0))
        return np.array([w, x, y, z])

    def copy(self, root: int, twin: Twin) -> tuple[int, int]:
        """The nodes of the new rig and of its skin."""
        nodes, skins = self.document["nodes"], self.document["skins"]
        new = {old: len(nodes) + place for place, old in enumerate(self.under(root))}
        for old in new:
            node = dict(nodes[old])
            if "children" in node:
                node["children"] = [new[child] for child in node["children"]]
            if "skin" in node:
                skin = skins[node["skin"]]
                skins.append(skin | {"name": twin.name, "joints": [new[j] for j in skin["joints"]]})
                node |= {"name": twin.skin, "skin": len(skins) - 1}
                skinned = new[old]
            nodes.append(node)
        nodes[new[root]]["name"] = twin.name
        self.document["scenes"][0]["nodes"].append(new[root])
        return new[root], skinned

    def key(self, node: int, path: str, values: Floats, keeps_rest: bool = False) -> None:
        """What does not change gets no keys, unless the node must keep what it has."""
        if not keeps_rest and np.ptp(values, axis=0).max() < STILL:
            self.document["nodes"][node][path] = values[0].tolist()
            return
        if self._times < 0:
            limits = {"min": [float(self._seconds[0])], "max": [float(self._seconds[-1])]}
            self._times = self._accessor(self._seconds[:, None], **limits)
        output = self._accessor(values.reshape(-1, 1) if path == "weights" else values)
        self._channels.append(
            {"sampler": len(self._samplers), "target": {"node": node, "path": path}}
        )
        self._samplers.append({"input": self._times, "output": output})

    def save(self, path: Path) -> None:
        if self._channels:
            name = self.document["scenes"][0]["name"]
            animation = {"name": name, "channels": self._channels, "samplers": self._samplers}
            self.document |= {
                "animations": [animation],
                "buffers": [{"byteLength": len(self._binary)}],
            }
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % ALIGNMENT)
        chunks = [CHUNK.pack(len(text), b"JSON"), text]
        chunks += (
            [CHUNK.pack(len(self._binary), b"BIN\0"), bytes(self._binary)] if self._binary else []
        )
        with path.open("wb") as file:
            file.writelines([HEADER.pack(b"glTF", 2, HEADER.size + sum(map(len, chunks))), *chunks])

    def _accessor(self, values: Floats, **more: Any) -> int:
        views = self.document.setdefault("bufferViews", [])
        accessors, data = self.document.setdefault("accessors", []), values.astype("<f4").tobytes()
        views.append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)})
        self._binary += data
        about = {"componentType": FLOAT, "count": len(values), "type": TYPES[values.shape[1]]}
        accessors.append({"bufferView": len(views) - 1, **about, **more})
        return len(accessors) - 1
