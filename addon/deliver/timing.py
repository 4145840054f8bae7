"""Puts a glTF's keys at their true times.

Blender's exporter counts from frame 0, and multiplies by the frame rate's base where it should
divide. So it is given a whole rate, and the times in its file are then mended in place.
"""

import json
import struct
from pathlib import Path

import numpy as np

HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
ALIGNMENT = 4


def retime(path: Path, first_frame: int, fps: int, base: float) -> None:
    """The file was written at `fps` frames a second."""
    data = path.read_bytes()
    length, kind = CHUNK.unpack_from(data, HEADER.size)
    start = HEADER.size + CHUNK.size
    document, binary = json.loads(data[start : start + length]), bytearray(data[start + length :])
    animations = document.get("animations", ())
    for index in {sampler["input"] for each in animations for sampler in each["samplers"]}:
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        offset = CHUNK.size + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        times = np.frombuffer(binary, "<f4", accessor["count"], offset)
        times[:] = (np.rint(times.astype(float) * fps) - first_frame) * base / fps
        accessor["min"], accessor["max"] = [float(times.min())], [float(times.max())]
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % ALIGNMENT)
    magic, version, _ = HEADER.unpack_from(data)
    with path.open("wb") as file:
        header = HEADER.pack(magic, version, start + len(text) + len(binary))
        file.writelines([header, CHUNK.pack(len(text), kind), text, binary])
