"""Styles with nowhere in particular to get to."""

import numpy as np

from ...world.arrays import (
    FLAT,
    UP,
    Floats,
    angle_of,
    dot,
    length,
    ramp,
    shortest_turn,
    unit,
    unit_and_length,
)
from ...world.clock import STEP
from ...world.stage import Shape
from .agents import Agents
from .feelers import ALL_ROUND, CLEAR, FAN, best_of, fan_about, ground_under, open_way, reach, room
from .vectors import either, leftward, level_way, scaled
from .wish import Wish

WEAVE = 0.8  # radians a second
WEAVE_RATES = np.array([0.9, 0.37])  # radians of each sway's cycle a second
GIVING_WAY = 1.2  # seconds in which a course yields to the way the body really goes
UNDULATION = 0.15  # of its speed
RANGE_RADII = 30.0
RANGE_SECONDS = 6.0
TURNS_HOME = 0.6  # of its range
EXPLORING_SECONDS = 4.0
PLACES_REMEMBERED = 24
DART_RADII = (3.0, 8.0)
FORAGING_RADII = 14.0
FORAGING_BEAT = (2.0, 3.2)  # seconds from one dart to the next
DART_OPTIONS = 6
WIDEST_DART = 2.2  # radians from its heading
TOUCHING = 0.05  # of a feeler
AHEAD_BIAS = 0.3
FALL_OFF = 5  # the power of its distance by which a wall counts for less
WALL_GAP = 2.0  # radii
FEEL_EVERY = 4  # steps
ALARM = 8.0  # the urgency of keeping off scenery or within bounds
THINNEST_VOLUME = 2.0  # heights; a flatter place has no ceiling


def still(agents: Agents) -> Wish:
    """Stay where it is, turned to the target if there is one."""
    facing = either(agents.target.known, agents.target.position - agents.position, agents.forward)
    return Wish(np.zeros((len(agents), 3)), facing * FLAT)


def wander(agents: Agents) -> Wish:
    """Meander in smooth curves, within range of the target or of where it began."""
    homeward, distance = agents.toward(agents.target.position)
    furthest = home_range(agents)
    astray = ramp(distance, TURNS_HOME * furthest, furthest)
    turn_home = np.clip(shortest_turn(angle_of(homeward) - agents.heading), -1, 1)
    course = _course(agents, WEAVE * _sway(agents, 0) * (1 - astray) + 2 * turn_home * astray)
    level = np.maximum(agents.origin, agents.target.position)[:, 2]
    rise = UNDULATION * _sway(agents, 2) + (level - agents.position[:, 2]) / furthest
    return Wish(agents.go(course + scaled(UP, rise)))


def explore(agents: Agents) -> Wish:
    """Keep making for wherever is furthest from the places that it has been."""
    near = length(agents.recall("frontier") - agents.position) < agents.look / 2
    spot = agents.decide("frontier", (near | agents.stuck) & agents.thinks(), _frontier)
    return Wish(agents.head_for(spot), spot=spot)


def forage(agents: Agents) -> Wish:
    """Search a patch in short darts and pauses, round the target or where it began."""
    beat = np.interp(agents.quirks[:, 0], (0, 1), FORAGING_BEAT)
    darts = (agents.seconds + beat * agents.quirks[:, 1]) % beat < agents.beat
    # Far from the patch there is nothing to pause for.
    far = length((agents.target.position - agents.position) * FLAT) > 1.5 * _patch(agents)
    morsel = agents.decide("morsel", darts | (far & agents.thinks()), _morsel)
    spot = either(far, agents.target.position, morsel)
    return Wish(agents.arrive(spot), lands=True, spot=spot, stops=True)


def obstacle_avoidance(agents: Agents) -> Wish:
    """Carry straight on, and turn aside early from scenery ahead."""
    way = agents.decide(
        "way round",
        agents.thinks(FEEL_EVERY),
        lambda some: open_way(some, some.forward, some.distance(2 * some.look)),
    )
    blocked = length(way) > 0
    return Wish(agents.go(either(blocked, way, agents.forward)), urgency=ALARM * blocked)


def wall_following(agents: Agents) -> Wish:
    """Go on until there is a wall, and then keep along it, round its corners."""
    wall = agents.decide("wall", agents.thinks(FEEL_EVERY), _nearest_wall)
    toward, gap = unit_and_length(wall)
    side = agents.recall("wall side", 1)[:, 0]
    nearer = np.where(dot(leftward(agents.forward), toward) > 0, 1.0, -1.0)
    side = np.where(gap == 0, np.nan, np.where(np.isnan(side), nearer, side))
    agents.keep("wall side", side[:, None])
    wanted = _wall_gap(agents)
    closing = np.clip((gap - wanted) / (2 * wanted), -1, 1)
    way = scaled(leftward(toward), -np.nan_to_num(side)) + scaled(toward, closing)
    return Wish(agents.go(either(gap > 0, way, agents.forward)), urgency=(gap > 0) * 1.0)


def containment(agents: Agents) -> Wish:
    """Carry straight on, and turn back at the edge of a place, or of a range round the target."""
    way = agents.decide("way back", agents.thinks(FEEL_EVERY), _way_back)
    leaving = length(way) > 0
    return Wish(agents.go(either(leaving, way, agents.forward)), urgency=ALARM * leaving)


def home_range(agents: Agents) -> Floats:
    automatic = np.maximum(RANGE_RADII * agents.radius, RANGE_SECONDS * agents.speed)
    return agents.distance(np.maximum(automatic, agents.target.radius))


def _sway(agents: Agents, quirk: int) -> Floats:
    """A slow swing between -1 and 1, each agent's own."""
    phases = 2 * np.pi * agents.quirks[:, quirk : quirk + 2]
    rates = WEAVE_RATES * (0.75 + agents.quirks[:, 4:6] / 2)
    swings = np.sin((phases + rates * agents.setting.step * STEP).astype(np.float32))
    return (swings[:, 0] + swings[:, 1]) / 2


def _course(agents: Agents, turning: Floats) -> Floats:
    """A direction that turns at a rate, and gives way when the body is made to go elsewhere."""
    offset = np.nan_to_num(shortest_turn(agents.recall("course", 1)[:, 0] - agents.heading))
    course = agents.heading + offset * (1 - agents.beat / GIVING_WAY) + turning * agents.beat
    agents.keep("course", course[:, None])
    return level_way(course)


def _frontier(agents: Agents) -> Floats:
    here = agents.position[:, None]
    visited = agents.recall("visited", 3 * PLACES_REMEMBERED).reshape(len(agents), -1, 3)
    visited = np.concatenate([here, visited[:, :-1]], axis=1)
    agents.keep("visited", visited.reshape(len(agents), -1))
    chances = agents.chances("explore", 1 + len(ALL_ROUND))
    ways = fan_about(agents.forward, ALL_ROUND + chances[:, :1] - 0.5)
    rise = (chances[:, 1:] - 0.5) * agents.aloft[:, None] / 2
    stretch = (EXPLORING_SECONDS * agents.speed)[:, None, None]
    ends = reach(agents, here, here + (ways + scaled(UP, rise)) * stretch)
    ends -= scaled(ways, np.minimum(length(ends - here), 2 * agents.radius[:, None]))
    novelty = np.nanmin(length(ends[:, :, None] - visited[:, None]), axis=2)
    furthest = agents.distance(2 * home_range(agents))[:, None]
    strays = np.maximum(length(ends - agents.target.position[:, None]) - furthest, 0)
    return best_of(ends, novelty * (4 + np.cos(ALL_ROUND)) / 5 - 2 * strays)


def _patch(agents: Agents) -> Floats:
    return agents.distance(agents.target.radius + FORAGING_RADII * agents.radius)


def _morsel(agents: Agents) -> Floats:
    turns, sizes, rises = np.split(agents.chances("forage", 3 * DART_OPTIONS), 3, axis=1)
    ways = fan_about(agents.forward, (2 * turns - 1) * WIDEST_DART)
    ways += scaled(UP, (rises - 0.5) * agents.aloft[:, None] / 2)
    darts = np.interp(sizes, (0, 1), DART_RADII) * agents.radius[:, None]
    here = agents.position[:, None]
    ends = reach(agents, here, here + scaled(ways, darts))
    strays = length(ends - agents.target.position[:, None]) / _patch(agents)[:, None]
    merit = length(ends - here) / darts + rises / 4 - 4 * np.maximum(strays - TURNS_HOME, 0)
    morsels, to_land = best_of(ends, merit), agents.aloft & agents.can_walk
    morsels[to_land] = ground_under(agents[to_land], morsels[to_land])
    return morsels


def _wall_gap(agents: Agents) -> Floats:
    return agents.distance(np.maximum(WALL_GAP * agents.radius, agents.look / 3))


def _nearest_wall(agents: Agents) -> Floats:
    """From each body to the walls about it, the nearest counting most, or zero with none near."""
    ways, far = fan_about(agents.forward, ALL_ROUND), 2 * _wall_gap(agents) + agents.look
    shares = room(agents, ways, far)
    nearest = shares.min(axis=1)
    # What is ahead counts as nearer, so that a corner is taken in good time.
    felt = (shares + TOUCHING) * (1 - AHEAD_BIAS * np.maximum(np.cos(ALL_ROUND), 0))
    weights = (shares < CLEAR) / felt**FALL_OFF
    return scaled(unit(scaled(ways, weights).sum(axis=1)), np.maximum(nearest, TOUCHING) * far)


def _way_back(agents: Agents) -> Floats:
    """The least turn that keeps within bounds, or zero if none is needed."""
    here, ways = agents.position[:, None], fan_about(agents.forward)
    ahead = here + ways * (1.5 * agents.look)[:, None, None]
    centre, furthest = agents.target.position, home_range(agents)
    inside = length((ahead - centre[:, None]) * FLAT) < furthest[:, None]
    lowest, highest = centre[:, 2] - furthest / 2, centre[:, 2] + furthest / 2
    for mine, target in agents.by_target():
        if target.shape == Shape.PLACE:
            shift = (centre[mine] - target.position)[:, None]
            covered = target.footprint.covers((ahead[mine] - shift).reshape(-1, 3))
            inside[mine] = covered.reshape(-1, len(FAN))
            roofed = target.height > THINNEST_VOLUME * agents.height[mine]
            lowest[mine] = centre[mine, 2]
            highest[mine] = centre[mine, 2] + np.where(roofed, target.height, np.inf)
    homeward = unit((centre - agents.position) * FLAT)
    way = best_of(ways, 4 * inside + np.cos(FAN) + dot(ways, homeward[:, None]) / 2)
    way = either(inside.sum(axis=1) > 0, way, homeward)
    margin, level = np.minimum(agents.look, (highest - lowest) / 4), agents.position[:, 2]
    rise = (np.clip(level, lowest + margin, highest - margin) - level) / margin * agents.aloft
    way = either(inside[:, 0], agents.forward, way) + scaled(UP, np.clip(rise, -1, 1))
    return either(inside[:, 0] & (rise == 0), np.zeros_like(way), way)
