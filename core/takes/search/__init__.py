"""Searching for a take: try seeds, and rank them by what the animator says must happen."""

from .demands import Demand, read_demands
from .trials import Judge, Verdict, ranked, try_seed

__all__ = ["Demand", "Judge", "Verdict", "ranked", "read_demands", "try_seed"]
