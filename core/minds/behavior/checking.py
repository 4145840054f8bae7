"""What a table names that the scene lacks."""

import numpy as np

from ...acting.percepts import missing_thing, nearest_spelling, words_in
from ...acting.percepts.moment import called
from ...acting.situation import Situation
from ...world.messages import Level, Message
from .feeding import edible
from .ordering import PLAYED_BY_SPEED
from .table import Table


def report_slips(situation: Situation, name: str, table: Table, users: list[int]) -> None:
    """A preset may name things that are not there, so only a likely misspelling is a warning."""
    characters = [situation.stage.directed[user] for user in users]

    def say(level: Level, topic: str, text: str, subject: str) -> None:
        message = Message(level, f'In the table "{name}", {text}', subject, source=name)
        situation.messages.setdefault(("table", name, topic), message)

    words = [word for percept in table.percepts for word in words_in(percept.condition)]
    words += [word for action in table.actions for word in (action.target, action.consumes) if word]
    for word in dict.fromkeys(words):
        if problem := missing_thing(word, situation.things):
            is_slip = problem.endswith("?")
            remedy = "" if is_slip else " To have it noticed, give something that name or Noun."
            level = Level.WARNING if is_slip else Level.INFO
            say(level, word.casefold(), problem + remedy, characters[0].name)

    for action in table.actions:
        food = called(situation.things, action.consumes) if action.consumes else []
        if any(food) and not (food & edible(situation)).any():
            thing = situation.things.name(int(np.argmax(food)))
            text = (
                f'{action.name} cannot consume "{thing}". Make it a Prop or an Agent, with no '
                "keys of its own and its motion unlocked."
            )
            say(Level.WARNING, f"consume {action.consumes}", text, thing)

    asked = {action.clip: action.name for action in table.actions if action.clip}
    for character in characters:
        own = [clip.purpose for clip in character.repertoire.clips] if character.repertoire else []
        for clip in sorted(asked.keys() - PLAYED_BY_SPEED - set(own)) if own else ():
            text = (
                f'{asked[clip]} plays "{clip}", and {character.name} has no such clip.'
                f"{nearest_spelling(clip, own) or ' Add it in the Clips panel.'}"
            )
            say(Level.WARNING, f"clip {clip}", text, character.name)
