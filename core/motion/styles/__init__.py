"""Navigating styles: each a small function from `Agents` to the velocity that they wish for."""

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
    "find_style",
    "parse_blend",
    "register_style",
]
