"""Makes playing the timeline quick, for those who only look at bones and transforms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..baked.crowds import baked_crowds

FORGETFUL = {"ARMATURE", "CORRECTIVE_SMOOTH", "LATTICE", "MIRROR", "SOLIDIFY", "SUBSURF"}
"""Modifiers that keep nothing from frame to frame, as cloth does."""


@contextmanager
def undeformed(scene: Any, skins: list[Any]) -> Iterator[None]:
    """Switch off the modifiers of some objects, and of every crowd. Shapes cost the most."""
    carriers = {obj.parent for obj in scene.objects}  # a child may ride on their vertices
    plain = [
        obj
        for obj in skins
        if obj.library is None
        and obj not in carriers
        and {m.type for m in obj.modifiers} <= FORGETFUL
    ]
    shown = [m for obj in (*plain, *baked_crowds(scene)) for m in obj.modifiers if m.show_viewport]
    try:
        for modifier in shown:
            modifier.show_viewport = False
        yield
    finally:
        for modifier in shown:
            modifier.show_viewport = True
