"""The things of a street and a station, and the areas that crowds use."""

from typing import Any

from ...addon.models.model import Model, Span, about, spread
from .layout import Layout

STOREY = 3.2
BAY = 2.4
GATE_DEPTH, GATE_HEIGHT = 1.4, 1.0


def area(layout: Layout, name: str, role: str, x: Span, y: Span, z: float = 0.0) -> Any:
    """A plane that marks out a place or a crowd, and is not rendered."""
    model = Model(name)
    corners = [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]
    model.faces("Paving", corners, [range(4)])
    plane = layout.put(model.mesh())
    plane.offbook.role, plane.display_type, plane.hide_render = role, "WIRE", True
    return plane


def house(width: float, storeys: int, paint: str, awning: str, depth: float = 5.0) -> Any:
    """Flats over a shop."""
    model, top = Model("House"), storeys * STOREY
    model.box(paint, about(width), (0, depth), (0, top))
    model.box("Ivory", about(width), (-0.25, depth), (top, top + 0.3))
    model.box("Ivory", about(width), (-0.08, 0), (STOREY, STOREY + 0.2))
    for x in spread(*about(width - BAY), max(round(width / BAY), 2)):
        model.box("Walnut", about(1.9, x), (-0.04, 0), (0, 2.6))
        model.box("Iron", about(1.6, x), (-0.06, 0), (0.5, 2.45))
        slope = [(x - 1, 0, 3.1), (x - 1, -1.0, 2.65), (x - 1, -1.0, 2.5), (x - 1, 0, 2.95)]
        model.prism(awning, slope, (2, 0, 0))
        for storey in range(1, storeys):
            model.box("Ivory", about(1.2, x), (-0.04, 0), about(1.9, (storey + 0.55) * STOREY))
            model.box("Iron", about(0.95, x), (-0.06, 0), about(1.65, (storey + 0.55) * STOREY))
    return model.mesh()


def plinth(radius: float, height: float) -> Any:
    model = Model("Plinth")
    foot = [(radius + 0.2, 0), (radius + 0.2, 0.25), (radius, 0.3), (radius, height - 0.15)]
    model.turned("Marble", [*foot, (radius + 0.1, height - 0.1), (radius + 0.1, height)], sides=20)
    return model.mesh()


def ticket_gate(width: float) -> Any:
    """One cabinet. People pass between two of them."""
    model = Model("Ticket Gate")
    model.box("Steel", about(width), about(GATE_DEPTH), (0, GATE_HEIGHT))
    model.box("Iron", about(width - 0.04), about(GATE_DEPTH - 0.1), about(0.04, GATE_HEIGHT))
    model.box("Steel", about(0.08), about(0.08), (GATE_HEIGHT, 2.5))
    model.box("Green", about(0.5), about(0.12), (2.5, 2.9))
    return model.mesh()


def departure_board(width: float) -> Any:
    model = Model("Departure Board")
    model.box("Iron", about(width), about(0.2), (0, 2.0))
    for x in spread(*about(width - 2.2), round(width / 2.2)):
        for z in spread(0.3, 1.7, 6):
            model.box("Yellow", about(1.7, x), (-0.12, 0), about(0.1, z))
    return model.mesh()
