"""The places that a piece might have: along the walls, on the floor, at a table or on one."""

import numpy as np

from ..world.arrays import Floats, direction_of, left_of
from .floor_plan import Offers
from .pieces import Piece, Site, Spot

DOWNSTAGE = -np.pi / 2
GRAIN, FINE_GRAIN = 0.2, 0.08  # metres between offers
MOST_ACROSS = 70
OFF_THE_WALL = 0.01  # metres
ON_A_SIDE_WALL, PER_METRE_DOWNSTAGE = 0.3, 0.08  # the audience sees the rear wall best
LEG_ROOM = 0.6  # metres between a chair and its table, so that it need not be pulled out
PLACE_WIDTH = 0.7  # metres of a table's side for each chair
EDGE, ARMS_REACH, LONGEST_REACH = 0.04, 0.22, 0.4  # metres in from the edge of a top


def on_walls(half: Floats, piece: Piece, rear_only: bool, from_corners: float) -> Offers:
    """With its back to one. There is no wall on the audience's side."""
    found = []
    for heading in (DOWNSTAGE, np.pi, 0.0)[: 1 if rear_only else 3]:
        ahead = direction_of(np.array(heading)).round()
        along = np.abs(left_of(ahead))
        reach = max(float(along @ half) - piece.width / 2 - from_corners, 0)
        middle = -ahead * (half - piece.depth / 2 - OFF_THE_WALL)
        flat = middle + _stations(reach, GRAIN)[:, None] * along
        costs = ON_A_SIDE_WALL * (heading != DOWNSTAGE) + PER_METRE_DOWNSTAGE * (
            half[1] - flat[:, 1]
        )
        found.append(_offers(flat, piece.lift, heading, costs))
    return Offers.joined(found)


def on_the_floor(half: Floats) -> Offers:
    flat = _grid(half, GRAIN)
    return _offers(flat, 0.0, DOWNSTAGE, np.zeros(len(flat)))


def at_a_table(table: Piece, spot: Spot, chair: Piece) -> Offers:
    """Behind it and at its ends."""
    found = []
    sides = (
        (0, table.depth, table.width),
        (1, table.width, table.depth),
        (-1, table.width, table.depth),
    )
    for quarter_turns, across, along in sides:
        heading = spot.heading + quarter_turns * np.pi / 2
        ahead, places = direction_of(np.array(heading)), max(int(along / PLACE_WIDTH), 1)
        offsets = (np.arange(places) - (places - 1) / 2) * PLACE_WIDTH
        middle = np.array(spot[:2]) - ahead * ((across + chair.depth) / 2 + LEG_ROOM)
        costs = np.arange(places) + (not quarter_turns) / 2
        found.append(_offers(middle + offsets[:, None] * left_of(ahead), 0.0, heading, costs))
    return Offers.joined(found)


def on_a_top(top: Piece, spot: Spot, piece: Piece) -> Offers:
    """The best are a short reach from its front, and a table is kept for food and drink."""
    half = np.array([top.depth - piece.depth, top.width - piece.width]) / 2 - EDGE
    offsets = _grid(half, FINE_GRAIN)[: None if half.min() >= 0 else 0]
    if top.site != Site.TABLE:  # it can be reached only from its front
        offsets = offsets[top.depth / 2 - offsets[:, 0] < LONGEST_REACH]
    ahead = direction_of(np.array(spot.heading))
    flat = np.array(spot[:2]) + offsets @ np.array([ahead, left_of(ahead)])
    costs = np.abs(top.depth / 2 - offsets[:, 0] - ARMS_REACH)
    costs += (top.site == Site.TABLE) != (piece.site == Site.TABLEWARE)
    return _offers(flat, spot.z + top.height, spot.heading, costs)


def _stations(reach: float, grain: float) -> Floats:
    return np.linspace(-reach, reach, min(2 * int(max(reach, 0) / grain), MOST_ACROSS) + 1) * (
        reach >= grain
    )


def _grid(half: Floats, grain: float) -> Floats:
    columns = np.meshgrid(*(_stations(reach, grain) for reach in half.tolist()))
    return np.stack(columns, axis=-1).reshape(-1, 2)


def _offers(flat: Floats, height: float, heading: float, costs: Floats) -> Offers:
    points = np.column_stack([flat, np.full(len(flat), height)])
    return Offers(points, np.full(len(flat), heading), costs)
