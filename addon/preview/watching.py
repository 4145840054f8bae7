"""Notices what the animator drags, sets or types while a preview runs."""

from itertools import islice
from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import Floats
from ..scene.conflicts import keyed_range
from ..scene.roles import Roles
from ..scene.settings import values_of
from ..spatial.stance import parent_space
from .borrowing import PLACEMENT, remember

ACTING = {"AGENT", "HERO", "CROWD"}
MOST_WATCHED = 4


class Watcher:
    """It looks only at the selection, since that is what hands and panels can change."""

    def __init__(self, scene: Any, scale: float) -> None:
        self.roles = Roles(scene)
        self.newcomers: list[str] = []
        self._scene, self._scale = scene, scale
        self._placed = {
            obj: {name: getattr(obj, name)[:] for name in PLACEMENT} for obj in scene.objects
        }
        self._last_seen = {obj: placed["location"] for obj, placed in self._placed.items()}
        self._bases = {obj: obj.matrix_basis.copy() for obj in scene.objects}
        self._settings = {each: values_of(each.offbook) for each in (scene, *scene.objects)}
        self._texts = texts()

    def is_upset(self) -> bool:
        """Whether characters have come, or objects have gone or been given other roles."""
        objects = set(self._scene.objects)
        self.newcomers = sorted(obj.name for obj in objects - self._placed.keys())
        has_new_actor = any(
            self._scene.objects[name].offbook.role in ACTING for name in self.newcomers
        )
        if has_new_actor or self._placed.keys() - objects:
            return True
        return any(obj.offbook.role != self._settings[obj]["role"] for obj in self._selection())

    def settings_changed(self) -> bool:
        # A panel edits the active object, and only with Alt or a button the others, all alike.
        actives = {self.roles.holder(layer.objects.active) for layer in self._scene.view_layers}
        watched = {
            self._scene,
            *islice(self._selection(), MOST_WATCHED),
            *actives,
        } & self._settings.keys()
        now = {each: values_of(each.offbook) for each in watched}
        changed = any(self._settings[each] != values for each, values in now.items())
        self._settings |= now
        return changed

    def texts_changed(self) -> bool:
        before, self._texts = self._texts, texts()
        return before != self._texts

    def drags(self) -> dict[Any, Floats]:
        """The objects that have moved since it last looked, and how far from home each is."""
        moved = {}
        for obj in self._selection():
            home, location = self._placed[obj], obj.location[:]
            basis = obj.matrix_basis
            if basis == self._bases[obj] or is_keyed(obj):
                continue
            self._bases[obj] = basis.copy()
            for name, value in home.items():
                remember(self._scene, obj, name, value)
            if location != self._last_seen[obj]:
                self._last_seen[obj] = location
                axes = np.array(parent_space(obj).to_3x3())
                moved[obj] = axes @ np.subtract(location, home["location"]) * self._scale
        return moved

    def _selection(self) -> set[Any]:
        layers = [layer.objects for layer in self._scene.view_layers]
        picked = {obj for each in layers for obj in (*each.selected, each.active)}
        return {
            each for obj in picked & self._placed.keys() for each in (obj, self.roles.holder(obj))
        }


def is_keyed(obj: Any) -> bool:
    """Whether the timeline moves it, so that a drag would not last."""
    return any(keyed_range(obj, name, (0, 1, 2)) for name in PLACEMENT)


def texts() -> dict[str, str]:
    return {text.name: text.as_string() for text in bpy.data.texts}
