"""A stand of seats in blocks, with steps between them. It rises along +Y from y = 0."""

from typing import Any

from ...addon.models.model import Model, about

ROW_PITCH, ROW_RISE, SEAT_PITCH, AISLE = 0.9, 0.34, 0.55, 1.3
SEAT_HEIGHT, SEAT_DEPTH, BACK_HEIGHT = 0.44, 0.42, 0.78


def width_of(blocks: int, abreast: int) -> float:
    return blocks * abreast * SEAT_PITCH + (blocks + 1) * AISLE


def terraces(rows: int, blocks: int, abreast: int) -> Any:
    model, width = Model("Terraces"), width_of(blocks, abreast)
    aisles = [(AISLE - width) / 2 + k * (abreast * SEAT_PITCH + AISLE) for k in range(blocks + 1)]
    for row in range(rows):
        front, top = row * ROW_PITCH, (row + 1) * ROW_RISE
        model.box("Paving", about(width), (front, front + ROW_PITCH), (0, top))
        for x in aisles:
            step = front - ROW_PITCH / 3, front
            model.box("Ivory", about(AISLE, x), step, (top - ROW_RISE, top - ROW_RISE / 2))
    back = rows * ROW_PITCH
    model.box("Slate", about(width), (back, back + 0.2), (0, rows * ROW_RISE + 1.4))
    return model.mesh()


def seats(rows: int, blocks: int, abreast: int, paint: str) -> Any:
    model, left = Model("Seats"), AISLE - width_of(blocks, abreast) / 2
    for row in range(rows):
        for place in range(blocks * abreast):
            x = left + (place + 1 / 2) * SEAT_PITCH + place // abreast * AISLE
            with model.moved((x, (row + 1) * ROW_PITCH, (row + 1) * ROW_RISE)):
                across = about(SEAT_PITCH - 0.07)
                model.box(
                    paint, across, (-SEAT_DEPTH - 0.05, -0.05), (SEAT_HEIGHT - 0.06, SEAT_HEIGHT)
                )
                model.box(paint, across, (-0.05, -0.01), (0, BACK_HEIGHT))
    return model.mesh()
