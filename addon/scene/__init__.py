"""Blender data to Stage. Reading changes nothing in the file."""
