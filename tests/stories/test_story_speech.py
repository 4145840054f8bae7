"""From words to the sounds of a line, and to blinks, without Blender."""

import numpy as np
import pytest

from offbook.core.perform import Individual
from offbook.core.perform.face.blinks import blinking
from offbook.core.perform.face.lip_sync import speaking
from offbook.core.world.semantics import Recording, Semantics
from offbook.core.world.speech import loudness_during, loudness_of, phones_during
from offbook.core.world.take import Speech
from offbook.core.world.visemes import Viseme, visemes_of

MINUTE = 60 * 24


@pytest.mark.parametrize(
    ("word", "closures"),
    [("maybe", 2), ("apple", 1), ("lamb", 1), ("phone", 0), ("doubt", 0), ("psalm", 1)],
)
def test_only_letters_that_are_said_close_the_lips(word, closures):
    assert visemes_of(word, 1).count(Viseme.PP) == closures


def test_stresses_are_louder_than_function_words_and_later_syllables():
    words = "The window of the kitchen"
    loudness = loudness_of(words)
    phones = phones_during(Speech(0, None, 0, len(loudness), words), Semantics())
    peaks = loudness[np.rint(phones.middle[phones.viseme >= Viseme.AA]).astype(int)]
    assert [peak > 0.8 for peak in peaks] == [False, True, False, False, False, True, False]
    assert sorted(peaks)[-3] < 0.5


@pytest.mark.parametrize("words", ["Привет, как дела", "你好吗", "Room 101", "Hmm", "...", "'", ""])
@pytest.mark.parametrize("steps", [0, 1, 5, 200])
def test_any_words_fill_any_time(words, steps):
    speech = Speech(0, None, 10, 10 + steps, words, sound="1.wav")
    for semantics in (Semantics(), Semantics(recordings=(Recording("1.wav", np.ones(steps)),))):
        assert len(loudness_during(speech, semantics)) == steps
        said = speaking([speech], semantics, 240, 1)
        assert all(np.isfinite(each).all() for each in said.weights.values())
        if steps == 200 and words not in {"...", "Hmm"}:
            assert min(said.weights["jawOpen"][half].max() for half in np.s_[:110, 110:]) > 0.1


def test_words_wait_for_the_pauses_of_a_recording():
    first, second = loudness_of("Hello there"), loudness_of("maybe tomorrow")
    slow = np.interp(np.arange(0, len(second), 0.7), np.arange(len(second)), second)
    heard = np.concatenate([np.zeros(20), first, np.zeros(40), slow, np.zeros(9)])
    speech = Speech(0, None, 0, len(heard), "Hello there maybe tomorrow", sound="1.wav")
    phones = phones_during(speech, Semantics(recordings=(Recording("1.wav", heard),)))
    alone = phones_during(Speech(0, None, 0, len(second), "maybe tomorrow"), Semantics())
    expected = 60 + len(first) + alone.middle[alone.viseme == Viseme.PP] / 0.7
    assert phones.middle[phones.viseme == Viseme.PP] == pytest.approx(expected, abs=2)
    assert phones.start[0] == pytest.approx(20, abs=2)


def test_brows_rise_at_the_end_of_a_question():
    def brows(words):
        said = speaking([Speech(0, None, 0, 30, words)], Semantics(), 40, 1)
        return said.weights["browOuterUpLeft"][25]

    assert brows("You saw him go?") > brows("You saw him go.") + 0.2


@pytest.mark.parametrize("shift_every", [9, 50, 130, 10 * MINUTE])
def test_there_are_10_to_25_blinks_in_any_minute_however_the_eyes_dart(shift_every):
    eyes = np.zeros((3 * MINUTE, 2))
    eyes[:, 0] = 0.5 * (np.arange(len(eyes)) // shift_every % 2)
    for identity in range(20):
        starts = np.diff(blinking(Individual(1, identity), eyes, 1) > 0.9, prepend=False)
        counts = np.convolve(starts, np.ones(MINUTE), "valid") / 2
        assert 10 <= counts.min() <= counts.max() <= 25
