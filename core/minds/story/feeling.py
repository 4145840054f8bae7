"""What a line has a character feel, and how that paces its speech and its walk."""

from ...acting.attitudes import walking_pace
from ...orders.view import View
from ...world.arrays import Floats
from ...world.feelings import FEELINGS, Feeling, Mood, strengths_soon
from .feeling_words import mood_of_speech


def felt_by(view: View, row: int) -> Floats:
    return strengths_soon(view.log.feelings, row, view.stage.character_at(row).mood, view.step)


def stir(view: View, row: int, mood: Mood, until: int) -> int | None:
    """Returns its place in the log. A crowd's feelings come from its own emotion."""
    if not 0 <= row < len(view.stage.characters):
        return None
    return view.log.add(Feeling(row, mood.feeling, view.step, until, mood.strength))


def stirred_by_words(view: View, row: int, words: str) -> Mood | None:
    felt = felt_by(view, row)
    return mood_of_speech(words, Mood(FEELINGS[felt.argmax()], float(felt.max())))


def pace_as_felt(view: View, row: int) -> float:
    """Against its usual speed, which its usual feeling has set."""
    usual = strengths_soon((), row, view.stage.character_at(row).mood, view.step)
    return walking_pace(felt_by(view, row)) / walking_pace(usual)
