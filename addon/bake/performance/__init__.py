"""Writes a character's performance as NLA strips and keys, and clears it again."""

from .clearing import (
    clear_performance,
    finish_performances,
    performed_actions,
)
from .writing import write_performance

__all__ = [
    "clear_performance",
    "finish_performances",
    "performed_actions",
    "write_performance",
]
