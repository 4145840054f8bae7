"""A face over a whole Take, as weights for ARKit's shapes."""

from .mixing import Face, face_of
from .weights import Weights

__all__ = ["Face", "Weights", "face_of"]
