"""Asks each style once for all who move in it, and weighs the answers together."""

from dataclasses import dataclass

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask, length, unit_and_length
from ...world.messages import OffbookError
from ..bodies import NOBODY
from .agents import Agents
from .registry import Blend, Style, find_style
from .setting import Setting
from .vectors import scaled, zero_vectors
from .wish import Wish

LEAST_URGENCY = 1e-6  # so that a style with no opinion still decides when it is alone
MOST_MADE_UP = 1.5  # times the speed that is left when wishes pull different ways


@dataclass(eq=False)
class Blended:
    """By the row of each body. All but the velocity is the say of the weightiest style."""

    velocity: Floats
    facing: Floats
    """NaN for no preference, and so is the spot."""
    spot: Floats
    lands: Mask
    stops: Mask
    touches: Mask
    roams: Mask
    ends: Mask
    done: Mask

    @classmethod
    def none(cls, count: int) -> "Blended":
        facing, spot = zero_vectors(count) + np.nan, zero_vectors(count) + np.nan
        return cls(zero_vectors(count), facing, spot, *np.zeros((6, count), dtype=bool))


def blend_wishes(setting: Setting, rows: Ints, numbers: Ints, blends: list[Blend]) -> Blended:
    """What some rows wish for, given the number of each one's blend."""
    count = len(setting.bodies)
    blended = Blended.none(count)
    total, speed, heaviest = np.zeros((3, count))
    shunning = np.array([any(find_style(name).shuns for name, _ in each) for each in blends])
    optional_entity = np.where(shunning.take(numbers), NOBODY, setting.entity[rows])
    for name, by_blend in _weights(numbers, blends).items():
        style, weights = find_style(name), by_blend.take(numbers)
        agents = Agents(setting, rows, None if style.needs_target else optional_entity)
        agents, weights = agents[weights > 0], weights[weights > 0]
        if style.needs_target:
            agents, weights = agents[agents.target.known], weights[agents.target.known]
        if not len(agents):
            continue
        wish = _ask(style, agents)
        mine: Ints | slice = agents.rows if len(agents) < count else slice(None)
        weights = weights * (wish.urgency + LEAST_URGENCY)
        blended.velocity[mine] += scaled(wish.velocity, weights)
        speed[mine] += length(wish.velocity) * weights
        total[mine] += weights
        _take_the_lead(blended, agents.rows, weights > heaviest[mine], style, wish)
        heaviest[mine] = np.maximum(heaviest[mine], weights)
    total[total == 0] = 1
    made_up = np.minimum(speed / np.maximum(length(blended.velocity), TINY**2), MOST_MADE_UP)
    blended.velocity = scaled(blended.velocity, made_up / total)
    return blended


def _weights(numbers: Ints, blends: list[Blend]) -> dict[str, Floats]:
    """For each style that is in use, its weight in each blend."""
    weights: dict[str, Floats] = {}
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        for name, weight in blends[number]:
            weights.setdefault(name, np.zeros(len(blends)))[number] += weight
    return weights


def _take_the_lead(blended: Blended, rows: Ints, leads: Mask, style: Style, wish: Wish) -> None:
    leaders = slice(None) if leads.sum() == len(blended.done) else rows[leads]
    for column, said in ((blended.facing, wish.facing), (blended.spot, wish.spot)):
        if said is not None:
            column[leaders] = said[leads]
        elif not np.isnan(column[:, 0]).all():
            column[leaders] = np.nan
    for flags, holds in (
        (blended.lands, wish.lands),
        (blended.stops, wish.stops),
        (blended.touches, wish.touches),
        (blended.done, wish.done),
        (blended.roams, style.roams),
        (blended.ends, style.ends),
    ):
        flags[leaders] = holds[leads] if isinstance(holds, np.ndarray) else holds


def _ask(style: Style, agents: Agents) -> Wish:
    if style.built_in:
        return _as_wish(style.steer(agents))
    try:
        return _checked(_as_wish(style.steer(agents)), agents)
    except Exception as error:
        name = agents.setting.stage.character_at(int(agents.rows[0])).name
        raise OffbookError(
            f'The style "{style.name}" failed for {name}: {error!s} ({type(error).__name__}). '
            "Mend the script that adds it.",
            name,
        ) from error


def _as_wish(answer: Floats | Wish) -> Wish:
    return answer if isinstance(answer, Wish) else Wish(answer)


def _checked(wish: Wish, agents: Agents) -> Wish:
    """A script's wish, with every array in its full shape."""

    def numbers(field: str, *width: int) -> Floats:
        values = np.asarray(getattr(wish, field), dtype=float)
        if values.shape not in ((len(agents), *width), width):
            raise ValueError(
                f"its {field} has the shape {values.shape}, not {(len(agents), *width)}"
            )
        if not np.isfinite(values).all():
            raise ValueError(f"its {field} is not a finite number")
        return np.broadcast_to(values, (len(agents), *width))

    way, speed = unit_and_length(numbers("velocity", 3))
    return Wish(
        scaled(way, np.minimum(speed, agents.top_speed)),
        None if wish.facing is None else numbers("facing", 3),
        np.maximum(numbers("urgency"), 0),
        numbers("lands") != 0,
        None if wish.spot is None else numbers("spot", 3),
        numbers("stops") != 0,
        bool(wish.touches),
        numbers("done") != 0,
    )
