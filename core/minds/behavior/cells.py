"""Reads single cells. Each refusal says what the cell should hold."""

import math
import re

from ...acting import ACTIONS
from ...acting.action import Kind
from ...motion.styles import STYLES, parse_blend
from ...orders import verbs
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling, plain
from .sheet import number_in
from .table import Mode, Pace, Travel

HEAVIEST = 1e6
FASTEST = 100.0  # metres a second
YES, NO = ("yes", "y", "true", "x", "1", "on"), ("no", "n", "false", "0", "off", "")
NONE = ("", "-", "none")
ROUTES = {
    "go to": (verbs.GO_TO, "arrival"),
    "follow": (verbs.FOLLOW, "leader following"),
    "chase": (verbs.CHASE, "pursuit"),
    "flee": (verbs.FLEE, "flee"),
    "take cover": (verbs.TAKE_COVER, "hide"),
    "stroll": (verbs.WANDER, "wander"),
} | {
    f"act {name}": (verbs.ACTION_VERBS[name], "arrival")
    for name, action in ACTIONS.items()
    if action.reaction or action.kind == Kind.TOUCH
}
"""Words for routed travel, each with the style that stands in for it aloft."""
ROUTED_ALOFT = {verbs.TAKE_COVER}
"""These need no stand-in, since they cost a flock no more than a style does."""
SAID_IN_A_STYLE = {
    verbs.WAIT.number: "still",
    verbs.FACE.number: "still",
    verbs.FOLLOW_PATH.number: "path following",
}
"""By the number of a verb that has no route here: the style that does the same."""
UNROUTED = verbs.STYLE
APPROACHES = {"seek", "arrival", "pursuit", "docking"}

_FILE_ENDING = re.compile(r"\.(asf|amc|bvh|fbx|glb|gltf|anim)$", re.IGNORECASE)
_SPAN = re.compile(r" ?(?:to|\.\.|(?<=[\d%]) ?[-\u2013]) ?", re.IGNORECASE)


def amount(cell: str, low: float, high: float, unit: str = "") -> float:
    """A number within bounds, which may have its unit after it."""
    number = number_in(cell.lower().removesuffix(unit).strip() if unit else cell)
    if number is None:
        raise OffbookError(f'"{cell}" is not a number. Write one such as 0.5, or leave it empty.')
    if not low <= number <= high:
        raise OffbookError(
            f"{cell} is out of range. Use a number from {low:,.10g} to {high:,.10g}."
        )
    return number


def weight(cell: str) -> float:
    return 0.0 if cell in ("", "-") else amount(cell, -HEAVIEST, HEAVIEST)


def metres(cell: str) -> float:
    return amount(cell, 0, 10_000, "m")


def seconds(cell: str) -> float:
    return amount(cell, 0, 3600, "s")


def radians(cell: str) -> float:
    return math.radians(amount(cell, 0, 360, "°"))


def rate(cell: str) -> float:
    return amount(cell, -100, 100, "/s")


def levels(cell: str) -> tuple[float, float]:
    """`0.4`, or `0.2 to 0.6`."""
    ends = [amount(end, 0, 1) for end in _SPAN.split(cell, maxsplit=1)]
    return min(ends), max(ends)


def truth(cell: str) -> bool:
    if plain(cell) not in (*YES, *NO):
        raise OffbookError(f'"{cell}" is neither yes nor no. Write one of the two.')
    return plain(cell) in YES


def word(cell: str) -> str:
    return "" if plain(cell) in NONE else cell


def clip(cell: str) -> str:
    """The paper names its clips by their files."""
    return plain(_FILE_ENDING.sub("", word(cell)))


def mode(cell: str) -> Mode:
    names = [each.value for each in Mode]
    if plain(cell) not in names:
        raise OffbookError(
            f'"{cell}" is not a mode. Write highest or proportional.{nearest_spelling(cell, names)}'
        )
    return Mode(plain(cell))


def pace(cell: str) -> Pace:
    """Metres a second, a share of the creature's own speed, `walk` or `run`."""
    if plain(cell) in ("walk", "run"):
        return Pace(of_own=1) if plain(cell) == "walk" else Pace(of_top=1)
    number = amount(cell, 0, FASTEST, "m/s")
    return Pace(of_own=number) if cell.endswith("%") else Pace(number)


def travel(cell: str) -> Travel:
    key = "go to" if plain(cell) == "goto" else plain(word(cell))
    route, style = ROUTES.get(key, (None, cell if key else "still"))
    blend = parse_blend(style)
    needs = [STYLES[name].needs_target for name, _ in blend]
    approaches = any(name in APPROACHES for name, _ in blend)
    return Travel(route, blend, all(needs), approaches, any(needs), is_3d="3d" in key)
