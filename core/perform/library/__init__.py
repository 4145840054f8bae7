"""Clips for any humanoid: read onto the reference skeleton, cleaned, classed and retargeted."""
