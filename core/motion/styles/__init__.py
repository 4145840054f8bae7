"""Navigating styles: each a small function from `Agents` to the velocity that they wish for."""

from .footwork import escape_point, pursuit_point, stopping_speed, stroll_points, timely_speed
from .registry import (
    STYLES,
    Blend,
    Style,
    UnknownStyle,
    blend_text,
    find_style,
    parse_blend,
    register_style,
)
from .wish import Wish

__all__ = [
    "STYLES",
    "Blend",
    "Style",
    "UnknownStyle",
    "Wish",
    "blend_text",
    "escape_point",
    "find_style",
    "parse_blend",
    "pursuit_point",
    "register_style",
    "stopping_speed",
    "stroll_points",
    "timely_speed",
]
