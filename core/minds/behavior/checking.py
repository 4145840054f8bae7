"""What a table names that the scene lacks."""

from collections.abc import Iterator

import numpy as np

from ...acting import ALONE
from ...orders.view import View
from ...vocabulary.percepts import PERCEPTS, Ask, missing_thing, nodes, words_in
from ...vocabulary.percepts.registry import About
from ...world.messages import Level, Message
from ...world.spelling import nearest_spelling, plain
from ...world.stage import Stage
from .feeding import edible
from .ordering import PLAYED_BY_SPEED
from .table import Table

GARBLED = " If its letters are wrong, import the table again with its Encoding set."


def report_slips(view: View, name: str, table: Table, users: list[int]) -> None:
    """A preset may name things that are not there, so only a likely misspelling is a warning."""
    characters = [view.stage.directed[user] for user in users]

    def say(level: Level, topic: str, text: str, subject: str) -> None:
        message = Message(level, f'In the table "{name}", {text}', subject, source=name)
        view.log.say(("table", name, topic), message)

    for topic in [each for each in view.log.messages if _is_about(each, name)]:
        view.log.retract(topic)  # a preview has changed the table or the scene
    for topic, text in _idle_words(table, view.stage):
        say(Level.WARNING, topic, text, characters[0].name)

    words = [word for percept in table.percepts for word in words_in(percept.condition)]
    words += [word for action in table.actions for word in (action.target, action.consumes) if word]
    for word in dict.fromkeys(words):
        if problem := missing_thing(word, view.things):
            is_slip = problem.endswith("?")
            remedy = "" if is_slip else " To have it noticed, give something that name or Noun."
            if not (is_slip or word.isascii()):  # so it is from no preset
                is_slip, remedy = True, remedy + GARBLED
            level = Level.WARNING if is_slip else Level.INFO
            say(level, word.casefold(), problem + remedy, characters[0].name)

    for action in (each for each in table.actions if each.consumes):
        food = view.things.called(action.consumes)
        if food.any() and not (food & edible(view)).any():
            thing = view.things.name(int(np.argmax(food)))
            text = (
                f'{action.name} cannot consume "{thing}". Make it a Prop or an Agent, with no '
                "keys of its own and its motion unlocked."
            )
            say(Level.WARNING, f"consume {action.consumes}", text, thing)

    asked = {action.clip: action.name for action in table.actions if action.clip}
    for character in characters:
        own = [clip.purpose for clip in character.clip_set.clips] if character.clip_set else []
        own += ALONE if character.clip_set and character.clip_set.is_person else ()
        for clip in sorted(asked.keys() - PLAYED_BY_SPEED - set(own)) if own else ():
            text = (
                f'{asked[clip]} plays "{clip}", and {character.name} has no such clip.'
                f"{nearest_spelling(clip, own, 'Add it in the Clips panel.')}"
            )
            say(Level.WARNING, f"clip {clip}", text, character.name)


def _is_about(topic: object, table: str) -> bool:
    return isinstance(topic, tuple) and topic[:-1] == ("table", table)


def _idle_words(table: Table, stage: Stage) -> Iterator[tuple[str, str]]:
    """Parts of a table that can have no effect, each with a topic."""
    asks = [[n for n in nodes(each.condition) if isinstance(n, Ask)] for each in table.percepts]
    notices = np.array([any(map(_notices, row)) for row in asks], dtype=bool)
    for action, weights in zip(table.actions, table.weights.T, strict=True):
        is_blind = (weights > 0).any() and not (notices & (weights > 0)).any()
        if action.travel.needs_target and is_blind and not action.target:
            text = f"{action.name} has nothing to head for or away from. Fill in its Target."
            yield f"aim {action.name}", text
    every = [ask for row in asks for ask in row]
    markers = [marker for marker, _ in stage.markers]
    for word in {ask.word for ask in every if ask.percept in {"event", "after"}}:
        if plain(word) not in map(plain, markers) and (hint := nearest_spelling(word, markers)):
            yield f"event {word}", f'no marker is called "{word}".{hint}'
    felt = {ask.word for ask in every if ask.percept == "drive"}
    for drive in (each.name for each in table.drives if each.name not in felt):
        if hint := nearest_spelling(drive, sorted(felt)):
            yield f"drive {drive}", f'no percept reads the drive "{drive}".{hint}'


def _notices(ask: Ask) -> bool:
    """Whether a percept, when it holds, says which thing made it hold. A script's own may."""
    about = PERCEPTS[ask.percept].about
    return about in (About.THING, About.PLACE, About.ANYTHING) and ask.percept not in {
        "exists",
        "event",
        "after",
    }
