"""Behavior tables: percepts down the side, actions across the top, and weights in between."""

from .mind import BehaviorTables

__all__ = ["BehaviorTables"]
