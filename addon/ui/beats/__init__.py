"""Beats in the Timeline and in the viewport, and the notes that dragging them gives."""
