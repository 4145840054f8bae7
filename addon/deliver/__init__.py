"""Hands a bake to other programs."""
