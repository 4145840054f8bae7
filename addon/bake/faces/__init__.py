"""Writes faces, on shape keys or on bones, and clears those on shape keys."""

from .strips import face_strips, remove_face_strips
from .writing import write_faces

__all__ = ["face_strips", "remove_face_strips", "write_faces"]
