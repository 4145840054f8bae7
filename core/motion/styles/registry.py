"""Styles by name: the built-in ones, those that scripts add, and blends as people type them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...world.arrays import Floats
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling
from . import approaching, escaping, escorting, flight, guided, roaming, social
from .agents import Agents
from .wish import Wish

Steer = Callable[[Agents], Floats | Wish]
Blend = tuple[tuple[str, float], ...]
"""Styles, by name, and their weights."""

LONGEST_NAME = 60
MOST_IN_A_BLEND = 8
HEAVIEST = 1000.0
_NAME = re.compile(r"[^\W\d_][\w -]*")
_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)\s*(%?)"
_TIMES = r"\s*(?:[*\u00d7]|x\s)?\s*"
_WEIGHT_FIRST = re.compile(rf"(?![23]d(?!ock)){_NUMBER}{_TIMES}(.*)", re.IGNORECASE)
_WEIGHT_LAST = re.compile(rf"(.*?)(?:\s*[*\u00d7]\s*|\s+){_NUMBER}")


class UnknownStyle(OffbookError):
    """A name or a blend that cannot be used. Its text is a sentence or two, with the remedy."""


@dataclass(frozen=True)
class Style:
    name: str
    steer: Steer
    description: str
    needs_target: bool = False
    roams: bool = False
    """Any open way will do, so a walker turns back from a wall instead of stopping at it."""
    shuns: bool = False
    """It avoids its target, so the styles that it is blended with are not drawn to that."""
    ends: bool = False
    """It can be done, and a goal after it then begins."""
    built_in: bool = False


def _built_in(*steers: Steer, **traits: bool) -> list[Style]:
    return [
        Style(steer.__name__.replace("_", " "), steer, _summary(steer), built_in=True, **traits)
        for steer in steers
    ]


def _summary(steer: Steer) -> str:
    return (steer.__doc__ or "").strip().partition("\n")[0].removesuffix(".")


def _key(name: str) -> str:
    """A name as it is compared. Conceptual Farm's begin with NS_, and some then with 2D or 3D."""
    return re.sub(r"[\W_]", "", re.sub(r"^(ns[_ ])?([23]d(?!ock))?", "", name.strip().casefold()))


_BUILT_IN = [
    *_built_in(roaming.still, roaming.explore, roaming.forage, guided.flow_field, flight.hop),
    *_built_in(social.separation, social.cohesion),
    *_built_in(roaming.wander, roaming.obstacle_avoidance, roaming.wall_following, roams=True),
    *_built_in(roaming.containment, escorting.orbit, roams=True),
    *_built_in(social.alignment, social.flocking, social.unaligned_collision_avoidance, roams=True),
    *_built_in(escaping.flee, escaping.evasion, escaping.hide, needs_target=True, shuns=True),
    *_built_in(approaching.seek, approaching.pursuit, social.queuing, needs_target=True),
    *_built_in(escorting.offset_pursuit, escorting.leader_following, needs_target=True),
    *_built_in(escorting.interpose, escorting.shadow, needs_target=True),
    *_built_in(approaching.arrival, approaching.docking, needs_target=True, ends=True),
    *_built_in(guided.path_following, needs_target=True, ends=True),
    *_built_in(flight.take_off, flight.land, flight.glide, ends=True),
]
STYLES = {style.name: style for style in sorted(_BUILT_IN, key=lambda style: style.name)}

OTHER_NAMES = {
    "arrival": ("arrive",),
    "docking": ("dock",),
    "evasion": ("evade",),
    "flocking": ("flock", "school", "schooling", "herd", "swarm", "boids"),
    "land": ("landing", "NS_YParabolicUp"),
    "leader following": ("follow leader",),
    "obstacle avoidance": ("avoid obstacles",),
    "path following": ("follow path",),
    "pursuit": ("pursue", "chase"),
    "queuing": ("queue", "queueing"),
    "still": ("stand", "stop", "idle"),
    "unaligned collision avoidance": ("collision avoidance",),
    "wall following": ("follow wall",),
}
_NAMES = {_key(other): name for name in STYLES for other in (name, *OTHER_NAMES.get(name, ()))}


def find_style(name: str) -> Style:
    """The style that a name means, in any letter case and however its words are joined."""
    if name in STYLES:
        return STYLES[name]
    key = _key(name)
    if key in _NAMES:
        return STYLES[_NAMES[key]]
    pick = "Pick one from the Style menu, or run the script that adds it."
    remedy = nearest_spelling(key[:LONGEST_NAME], STYLES, pick)
    raise UnknownStyle(f'There is no style called "{name.strip()[:LONGEST_NAME]}".{remedy}')


def parse_blend(text: str) -> Blend:
    """Read a style, or several with weights, such as "flocking + 0.5 wander"."""
    terms = [" ".join(term.split()) for term in text.split("+")]
    if len(terms) > MOST_IN_A_BLEND:
        raise UnknownStyle(f"At most {MOST_IN_A_BLEND} styles can be blended. Take some out.")
    weights: dict[str, float] = {}
    for term in terms:
        name, weight = _parse_term(term)
        weights[name] = weights.get(name, 0) + weight
    if not any(weights.values()):
        raise UnknownStyle("Every weight is 0. Raise one of them.")
    return tuple((name, weight) for name, weight in weights.items() if weight)


def blend_text(blend: Blend) -> str:
    """A blend as people would type it."""
    terms = [(np.format_float_positional(weight, 12, trim="-"), name) for name, weight in blend]
    return " + ".join(name if weight == "1" else f"{weight} {name}" for weight, name in terms)


def register_style(
    name: str, steer: Steer, *, needs_target: bool = False, roams: bool = False
) -> None:
    """Add a style, or replace one that a script added. Files store only its name.

    `steer` gets `Agents`, and returns a velocity for each of them, or a `Wish`.
    """
    name = " ".join(name.split())
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME or _WEIGHT_LAST.fullmatch(name):
        raise OffbookError(
            f'"{name[:LONGEST_NAME]}" cannot name a style. Use up to {LONGEST_NAME} letters, '
            "digits and spaces, beginning with a letter and not ending in a number of its own."
        )
    if not callable(steer):
        raise OffbookError(f'The style "{name}" needs a function that takes the agents.')
    taken = STYLES.get(_NAMES.get(_key(name), ""))
    if taken and taken.built_in:
        raise OffbookError(f'"{name}" already means the style "{taken.name}". Choose another name.')
    name = taken.name if taken else name
    STYLES[name], _NAMES[_key(name)] = (
        Style(name, steer, _summary(steer), needs_target, roams),
        name,
    )


def scripted_styles() -> list[Steer]:
    return [style.steer for style in STYLES.values() if not style.built_in]


def _parse_term(term: str) -> tuple[str, float]:
    name, number, percent = term, "1", ""
    if len(term) > 2 * LONGEST_NAME:
        raise UnknownStyle(f'"{term[:LONGEST_NAME]}..." is too long to name a style. Shorten it.')
    if term.startswith(("-", "\u2212")):
        raise UnknownStyle(f'"{term}" has a weight below 0. Take away the minus sign.')
    if match := _WEIGHT_FIRST.fullmatch(term):
        number, percent, name = match.groups()
    elif match := _WEIGHT_LAST.fullmatch(term):
        name, number, percent = match.groups()
    if not name:
        raise UnknownStyle('A style\'s name is missing. Write, say, "flocking + 0.5 wander".')
    weight = float(number.replace(",", ".")) / (100 if percent else 1)
    if weight > HEAVIEST:
        raise UnknownStyle(f'The weight in "{term}" is over {HEAVIEST:g}. Lower it.')
    return find_style(name).name, weight
