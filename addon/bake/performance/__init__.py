"""Writes a character's performance as NLA strips and keys, and clears it again."""

from .clearing import clear_performance, performed_actions
from .tracks import Schedule
from .wheels import write_wheels
from .writing import Performer, finish_performances, write_performance

__all__ = [
    "Performer",
    "Schedule",
    "clear_performance",
    "finish_performances",
    "performed_actions",
    "write_performance",
    "write_wheels",
]
