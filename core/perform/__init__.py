"""From motion to performance: clip weights and phases, gaze, and where the feet go."""

from .individuality import Individual
from .performer import Cues, Performance, perform

__all__ = ["Cues", "Individual", "Performance", "perform"]
