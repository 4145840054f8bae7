"""Who on a Stage is locked or polished, and where each really plays."""

from .polish import Part
from .stage import Character, Stage
from .tracks import Track

LEAST_LEEWAY = 0.05  # metres


def leeway_of(character: Character) -> float:
    """How far polish may move a character before it matters to anyone else."""
    return max(character.radius / 2, LEAST_LEEWAY)


def parts_in(stage: Stage) -> dict[int, Part]:
    """By row."""
    return {row: each.part for row, each in enumerate(stage.characters) if each.part}


def track_of(character: Character) -> Track | None:
    """Where a hero, or a character that is locked or polished, really plays."""
    return character.part.track if character.part else character.track
