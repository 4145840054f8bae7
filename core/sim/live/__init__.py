"""The live preview's simulation: the bake's own step, with a Stage that changes as it runs."""

from .rehearsal import Rehearsal, rehearse

__all__ = ["Rehearsal", "rehearse"]
