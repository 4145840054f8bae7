"""Which of a mesh's shape keys a face may play, and with what values."""

from collections import Counter
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ....core.perform.face import Face
from ....core.perform.skeleton.face import Mix, played_by, shape_mixes
from ....core.world.arrays import Floats
from ... import actions
from ...ownership import Transaction
from ...rigs.parts import name_in
from ...rigs.record import FACE, is_ours

_OF_THE_MOUTH = ("jaw", "mouth")
_mixes_of = lru_cache(maxsize=32)(shape_mixes)


class FaceShapes:
    """Those with drivers, or with keys of the animator's own, are left to them."""

    def __init__(self, keys: Any) -> None:
        animation = keys.animation_data
        mixes, self._whole = _mixes_of(tuple(keys.key_blocks.keys()[1:]))
        driven = _shapes_in(animation.drivers if animation else [])
        keyed = _shapes_in(_own_curves(animation) if animation else [])
        mixes = {name: mix for name, mix in mixes.items() if name not in driven}
        self.shown = played_by(mixes.values())
        """ARKit's shapes that need no bone. A driver may be waiting for a bone to move."""
        self.mixes: dict[str, Mix] = {name: mix for name, mix in mixes.items() if name not in keyed}

    def values(self, face: Face, unbaked: dict[str, float]) -> dict[str, Floats]:
        """By name, for those that move. `unbaked` has what each holds without a bake."""
        values = {}
        for name, mix in self.mixes.items():
            if parts := [
                face.weights[s] * factor for s, factor in mix.items() if s in face.weights
            ]:
                weight = np.clip(np.sum(parts, axis=0), 0, 1)
                if name in self._whole:
                    weight *= 1 - face.closure
                # Heavy lids or a smile that the animator has set are part of the character.
                is_mouth = next(iter(mix)).startswith(_OF_THE_MOUTH)
                rest = unbaked[name] * (1 - face.closure * is_mouth)
                if weight.any():
                    values[name] = rest + (1 - rest) * weight
        return values


def mesh_users() -> Counter[Any]:
    """How many objects have each mesh."""
    return Counter(obj.data for obj in bpy.data.objects if obj.type == "MESH")


def give_own_mesh(part: Any, users: Counter[Any], undo: Transaction) -> None:
    """Linked duplicates share a mesh, and so its shape keys."""
    if users[part.data] > 1 and not part.override_library:
        users[part.data] -= 1
        mesh = part.data.copy()
        undo.callback(bpy.data.meshes.remove, mesh)
        undo.change(part, "data", mesh)


def _own_curves(animation: Any) -> list[Any]:
    strips = (strip for track in animation.nla_tracks if not track.mute for strip in track.strips)
    return [
        curve
        for user in (animation, *strips)
        if user.action and not (is_ours(user.action) or FACE in user.action)
        for curve in actions.fcurves(user.action, actions.slot_of(user))
    ]


def _shapes_in(curves: Any) -> set[str]:
    paths = (curve.data_path for curve in curves if curve.data_path.endswith(".value"))
    return {bpy.utils.unescape_identifier(name_in(path)) for path in paths}
