"""Gives a sample its rooms, its named things and its story, with only what the panels show."""

from textwrap import dedent
from typing import Any

import bpy

from ...addon.models import interiors
from ...addon.models.model import Span
from .layout import Layout


def add_room(rooms: Layout, name: str, x: Span, y: Span) -> Any:
    room = rooms.put(interiors.outline(name, x, y), (0, 0, 0.002))
    room.display_type, room.hide_render = "WIRE", True
    return room


def story(name: str, lines: str) -> Any:
    text = bpy.data.texts.new(name)
    text.from_string(dedent(lines).lstrip("\n"))
    return text
