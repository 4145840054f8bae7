"""Push a chair in or pull it out. Anything else that stands on the floor slides a short way."""

from functools import partial

from ...world.arrays import shifted
from ...world.work import Work
from ..interactions.interaction import Interaction
from ..interactions.sliding import go_to_slide, slide
from ..verb import Gaze, Verb
from ..view import View


def _approach(view: View, row: int, deed: str) -> Work[None]:
    if stance := (yield from go_to_slide(view, row, deed)):
        view.interactions.aim[row] = shifted(*stance)


def _slide(view: View, row: int, away: bool, deed: str) -> None:
    if slide(view, row, away, deed):
        view.interactions.done_at[row] = view.interactions.busy_until[row]


def _interaction(deed: str, away: bool) -> Interaction:
    return Interaction(partial(_approach, deed=deed), partial(_slide, away=away, deed=deed))


PUSH_IN = Verb(34, "push in", _interaction("push", away=True), gaze=Gaze.WHEN_NEAR)
PULL_OUT = Verb(35, "pull out", _interaction("pull", away=False), gaze=Gaze.WHEN_NEAR)
