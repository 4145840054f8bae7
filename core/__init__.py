"""The engines. Nothing here knows Blender."""
