"""From motion to performance: clip weights and phases, gaze, and where the feet go."""

from .clip_tables import ClipTables
from .performer import Cues, Performance, PerformerState, perform, start, step

__all__ = ["ClipTables", "Cues", "Performance", "PerformerState", "perform", "start", "step"]
