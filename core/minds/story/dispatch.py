"""What all the lines that are playing share: the layer, and who is being told what."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...orders.arbitration import Layer, Rank
from ...orders.order import Order
from ...orders.view import View
from ...vocabulary.percepts import evaluate
from ...world.arrays import Floats
from ...world.messages import Level, Message
from ...world.spans import Span
from ...world.take import Speech, Take
from .binding import SceneBinding
from .conditions import Awaited
from .moves import WAITING, Move
from .syntax import Line


class Dispatch:
    def __init__(self, view: View, binding: SceneBinding) -> None:
        self.view, self.binding = view, binding
        self.ordered: dict[int, object] = {}
        """By actor: the player whose order it is carrying out, unless that is only to wait."""
        self.entering_at: dict[Move, Floats] = {}
        self.left_at: dict[int, int] = {}
        """By row: the step at which it last went offstage."""
        self._held: dict[int, Order] = {}
        self._wanted: dict[int, Order] = {}

    @cached_property
    def layer(self) -> Layer:
        return self.view.layer(Rank.STORY)

    def is_followed(self, actor: int) -> bool:
        """Whether it goes where its own keys take it, whatever it is told."""
        row = self.binding.row(actor)
        return row >= 0 and bool(self.view.bodies.tracked[row])

    def recorded_span(self, actor: int, words: str) -> Span | None:
        """When a locked or polished actor played the clause that it is about to."""
        row = self.binding.row(actor)
        if (take := self._record_of(row)) is None:
            return None
        played = sum((each.character, each.words) == (row, words) for each in self.view.log.spans)
        return next(iter([each for each in take.spans if each.words == words][played:]), None)

    def recorded_speech(self, speech: Speech) -> Speech | None:
        """The same for the latest speech."""
        if (take := self._record_of(speech.speaker)) is None:
            return None
        said, recorded = (
            [
                each
                for each in speeches
                if (each.speaker, each.words) == (speech.speaker, speech.words)
            ]
            for speeches in (self.view.log.speeches, take.speeches)
        )
        return next(iter(recorded[len(said) - 1 :]), None)

    def _record_of(self, row: int) -> Take | None:
        part = self.view.stage.character_at(row).part if row >= 0 else None
        return part.recorded.take if part else None

    def hold(self, actor: int, order: Order) -> None:
        """Keep an actor waiting or facing for this step, unless a line has a use for it."""
        if order != WAITING or actor not in self._wanted:
            self._wanted[actor] = order

    def settle(self) -> None:
        """Call at the end of each step, to give the holds that were asked for and end the rest."""
        rows = self.binding.rows
        wanted = {
            actor: order for actor, order in self._wanted.items() if actor not in self.ordered
        }
        for actor in self._held.keys() - wanted.keys() - self.ordered.keys():
            self.layer.release(rows[actor])
        for actor, order in wanted.items():
            if self._held.get(actor) != order:
                self.layer.give(rows[actor], order)
        self._held, self._wanted = wanted, {}

    def holds(self, awaited: Awaited) -> bool:
        holds, _ = evaluate(awaited.condition, self.view.moment(), np.array([0]))
        return bool(holds[0])

    def say(self, line: Line, level: Level, text: str, subject: str = "") -> None:
        self.post(line.message(level, text, subject))

    def post(self, message: Message) -> None:
        frame = self.view.stage.clock.frame_by(self.view.now)
        self.view.log.say(message.text, replace(message, frame=frame))
