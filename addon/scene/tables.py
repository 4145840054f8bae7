"""What behavior tables need of the file: the props that they consume, and their sounds."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import Any

import bpy
import numpy as np

from ...core.minds.behavior.reading import read_table
from ...core.minds.behavior.sheet import TableError
from ...core.minds.behavior.table import Table
from ...core.motion.styles import STYLES
from ...core.vocabulary.matcher import NounMatcher, label_of
from ...core.vocabulary.nouns import Nouns
from ...core.vocabulary.percepts import PERCEPTS
from ...core.world.messages import Level, Message
from ...core.world.semantics import Sort
from ...core.world.spelling import nearest_spelling, plain
from ...core.world.stage import Stage
from ...core.world.take import Happened, Take
from .texts import contents_of

SOUND_ENDINGS = (".wav", ".ogg", ".mp3", ".flac", ".aif", ".aiff")


def checked(body: str) -> Table | TableError:
    """Panels ask at every redraw. A script may since have added the style or percept it lacked."""
    return _checked(body, len(PERCEPTS), len(STYLES))


@lru_cache(maxsize=32)
def _checked(body: str, *_: int) -> Table | TableError:
    try:
        return read_table(body)
    except TableError as error:
        return error.with_traceback(None)


def consumed_among(objects: list[Any]) -> set[Any]:
    """The objects that some table's action consumes."""
    tables = (checked(contents_of(text)) for text in {obj.offbook.table for obj in objects} if text)
    actions = [action for table in tables if isinstance(table, Table) for action in table.actions]
    foods = {action.consumes for action in actions if action.consumes}
    if not foods:
        return set()
    matcher = NounMatcher(
        [label_of(obj.name, Sort.SOLID, obj.offbook.noun) for obj in objects], Nouns()
    )
    eaten = np.any([matcher.called(food) for food in foods], axis=0)
    return {obj for obj in compress(objects, eaten) if not obj.offbook.emits}


def sound_called(name: str) -> Any:
    """A sound that is in the file already. A table's text is never taken as a path."""
    return next((sound for sound in bpy.data.sounds if _stem(sound.name) == _stem(name)), None)


def table_sound_messages(stage: Stage) -> list[Message]:
    messages = []
    for text, user in {each.table: each.name for each in stage.directed if each.table}.items():
        table = checked(text.body)
        names = {action.sound for action in table.actions} if isinstance(table, Table) else set()
        missing = sorted(name for name in names if name and sound_called(name) is None)
        if missing:
            listed = ", ".join(f'"{name}"' for name in missing)
            hint = nearest_spelling(missing[0], bpy.data.sounds.keys())
            problem = (
                f'The table "{text.name}" plays sounds that this file lacks: {listed}.{hint} '
                "Open each with the button beside the action's Sound."
            )
            messages.append(Message(Level.WARNING, problem, user, source=text.name))
    return messages


def action_playings(
    scene: Any, stage: Stage, roots: list[Any], take: Take
) -> Iterator[tuple[Any, str, Any, list[float]]]:
    """Who makes each of the tables' sounds, and on which frames. A crowd speaks for its members."""
    frames: dict[tuple[int, str], list[float]] = {}
    for event in take.events:
        if event.kind == Happened.SOUNDED:
            key = int(stage.casting[event.character]), event.target
            frames.setdefault(key, []).append(take.clock.frame(event.seconds))
    for (index, name), starts in frames.items():
        owner = roots[index] if index < len(roots) else scene.objects[stage.directed[index].name]
        if sound := sound_called(name):
            yield owner, _stem(name), sound, starts


def _stem(name: str) -> str:
    name = plain(name)
    return name.rpartition(".")[0] if name.endswith(SOUND_ENDINGS) else name
