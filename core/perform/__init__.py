"""From motion to performance: clip weights and phases, gaze, and where the feet go."""

from .performer import Cues, Performance, PerformerState, perform, start, step
from .troupe import Troupe

__all__ = ["Cues", "Performance", "PerformerState", "Troupe", "perform", "start", "step"]
