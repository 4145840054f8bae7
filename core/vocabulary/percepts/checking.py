"""Finds the words in a condition that name nothing in the scene."""

from collections.abc import Iterator

from ...world.spelling import nearest_spelling
from ...world.stage import Character, Target
from ..things import Things
from .conditions import Ask, Condition, Of, nodes
from .registry import PERCEPTS, About


def words_in(condition: Condition) -> Iterator[str]:
    """The names and types of things that it asks about."""
    for node in nodes(condition):
        match node:
            case Of(word):
                yield word
            case Ask(percept, word) if PERCEPTS[percept].about in (About.THING, About.PLACE):
                yield word


def missing_thing(word: str, things: Things) -> str | None:
    """If nothing answers to a word, a clause that says so, with the nearest spelling."""
    if things.called(word).any():
        return None
    everything: tuple[Character | Target, ...] = (*things.stage.directed, *things.stage.targets)
    known = [*(each.noun for each in everything), *(each.name for each in everything)]
    hint = nearest_spelling(word, [*known, *things.stage.groups])
    return f'nothing in the scene is called "{word}".{hint}'
