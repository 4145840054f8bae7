"""Reads what the director needs: the action as Blender plays it, and all that blocks a view."""
