"""The animator's own characters: finding their clips, measuring them, and making more of them."""

from ...core.perform.names import PURPOSES
from .cache import RigCache
from .copies import make_copies
from .discovery import find_clips
from .figure import Figure, measure
from .importing import add_clips
from .parts import check_editable, hips_of
from .sources import Choice

__all__ = [
    "PURPOSES",
    "Choice",
    "Figure",
    "RigCache",
    "add_clips",
    "check_editable",
    "find_clips",
    "hips_of",
    "make_copies",
    "measure",
]
