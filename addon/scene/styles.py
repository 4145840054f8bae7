"""The style that a goal names."""

from typing import Any

from ...core.motion.styles import STYLES, UnknownStyle, blend_text, parse_blend
from .targets import Unusable


def read_style(settings: Any) -> str:
    """A Style goal's blend, spelt as Offbook spells it."""
    if not settings.style.strip():
        raise Unusable("it has no Style. Pick one, or remove the goal.")
    try:
        blend = parse_blend(settings.style)
    except UnknownStyle as problem:
        text = str(problem)
        raise Unusable(text[0].lower() + text[1:]) from problem
    for name, _ in blend:
        if STYLES[name].needs_target and settings.target is None:
            raise Unusable(f'the style "{name}" needs a Target. Pick one, or another Style.')
        if name == "path following" and settings.target.type != "CURVE":
            raise Unusable(f'"{settings.target.name}" is not a curve. Pick a curve to follow.')
    return blend_text(blend)


def can_end(style: str) -> bool:
    """Whether a blend that has been read can be done, as a landing can."""
    return bool(style) and any(STYLES[name].ends for name, _ in parse_blend(style))
