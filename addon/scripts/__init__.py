"""Imports a script: its breakdown, and then a Blender scene for each of its scenes."""

from .baking import bake_script
from .making import make_scenes
from .rows import LARGEST_FILE, WANTED, home_of, made_scenes, store_breakdown

__all__ = [
    "LARGEST_FILE",
    "WANTED",
    "bake_script",
    "home_of",
    "made_scenes",
    "make_scenes",
    "store_breakdown",
]
