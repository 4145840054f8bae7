"""The live preview's simulation: the bake's own step, with a Stage that changes as it runs."""

from .run_through import RunThrough, begin_run_through

__all__ = ["RunThrough", "begin_run_through"]
