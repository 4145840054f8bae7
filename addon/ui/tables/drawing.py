"""Lays out the grid itself: percepts down the side, actions across, and the scores beneath."""

from typing import Any

from ....core.minds.behavior.labels import name_of
from ....core.world.take import Decision

LABEL_WIDTH, NARROWEST_CELL, MARGINS = 105, 50, 55  # pixels


def columns_that_fit(width: float) -> int:
    return max(int((width - MARGINS - LABEL_WIDTH) / NARROWEST_CELL), 2)


def draw_grid(layout: Any, grid: Any, width: float, decision: Decision | None) -> None:
    """As many actions as fit in a width, with buttons for the rest."""
    count = min(columns_that_fit(width), len(grid.actions))
    first = min(grid.first_action, len(grid.actions) - count)
    columns = range(first, first + count)
    share = max(LABEL_WIDTH / (width - MARGINS), 1 / (count + 2))
    table = layout.column(align=True)

    def line() -> tuple[Any, Any]:
        split = table.split(factor=min(share, 0.5), align=True)
        side = split.row(align=True)
        return side, split.grid_flow(columns=count, even_columns=True, row_major=True, align=True)

    side, cells = line()
    _draw_paging(side, columns, len(grid.actions))
    for column in columns:
        name = grid.actions[column].label
        _choice(cells, grid, "active_action", column, name, f"{name}. Click for its settings")
    for index, percept in enumerate(grid.percepts):
        side, cells = line()
        name, icon = name_of(percept.label), "NONE"
        if decision:
            icon = "RADIOBUT_ON" if name in decision.reasons["percepts"] else "RADIOBUT_OFF"
        _choice(side, grid, "active_percept", index, name, percept.label, icon)
        for column in columns:
            _draw_weight(cells.row(align=True), percept.weights[column])
    if decision:
        table.separator()
        side, cells = line()
        side.label(text="Score")
        for column in columns:
            _draw_score(cells.row(align=True), grid.actions[column].label, column, decision)


def _draw_paging(layout: Any, columns: range, total: int) -> None:
    if len(columns) == total:
        layout.label(text="")
        return
    for icon, to, is_open in (
        ("TRIA_LEFT", max(columns.start - len(columns), 0), columns.start > 0),
        ("TRIA_RIGHT", columns.stop, columns.stop < total),
    ):
        part = layout.row(align=True)
        part.enabled = is_open
        button = part.operator("offbook.choose_table_part", text="", icon=icon)
        button.field, button.index, button.tooltip = "first_action", to, "Show other actions"
    layout.operator("offbook.show_whole_table", text="", icon="FULLSCREEN_ENTER")


def _choice(
    layout: Any, grid: Any, field: str, index: int, text: str, tooltip: str, icon: str = "NONE"
) -> None:
    is_chosen = getattr(grid, field) == index
    button = layout.operator("offbook.choose_table_part", text=text, icon=icon, depress=is_chosen)
    button.field, button.index, button.tooltip = field, index, tooltip


def _draw_weight(layout: Any, cell: Any) -> None:
    layout.alert = not cell.is_number
    layout.active = bool(cell.weight) or not cell.is_number
    if cell.is_number:
        layout.prop(cell, "weight", text="", slider=0 <= cell.weight <= 1)
    else:
        layout.prop(cell, "typed", text="")


def _draw_score(layout: Any, action: str, column: int, decision: Decision) -> None:
    score, is_taken = decision.reasons["scores"].get(action), action == decision.choice
    text = "" if score is None else f"{score:.3g}"
    button = layout.operator(
        "offbook.choose_table_part", text=text, depress=is_taken, emboss=is_taken
    )
    button.field, button.index = "active_action", column
    button.tooltip = f"The score of {action} on this frame, as last baked"
