"""What rows and entities are called, and messages about them."""

import numpy as np

from .clock import STEP
from .messages import Level, Message
from .stage import Stage


def member_number(stage: Stage, row: int) -> int:
    """In its crowd, from 1. Zero for a single character."""
    if row < len(stage.characters):
        return 0
    return row - int(np.searchsorted(stage.casting, stage.casting[row])) + 1


def label(name: str, member: int) -> str:
    return f"{name} #{member}" if member else name


def row_name(stage: Stage, row: int) -> str:
    return label(stage.character_at(row).name, member_number(stage, row))


def entity_name(stage: Stage, entity: int) -> str:
    if entity >= len(stage.casting):
        return stage.targets[entity - len(stage.casting)].name
    return row_name(stage, entity) if entity >= 0 else ""


def message_about(
    stage: Stage, row: int, step: int, words: str, level: Level = Level.WARNING
) -> Message:
    """The words follow its name. A click on it picks the very member, and goes to the step."""
    text, frame = f"{row_name(stage, row)} {words}", stage.clock.frame_by(step * STEP)
    subject = stage.character_at(row).name
    return Message(level, text, subject, frame, member=member_number(stage, row))
