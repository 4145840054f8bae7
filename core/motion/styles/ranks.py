"""Who comes before whom, among those who share a target."""

import numpy as np

from ...world.arrays import Ints, run_starts, spread
from ...world.clock import STEP
from .agents import Agents


def ranks(agents: Agents, topic: str, lines: Ints) -> tuple[Ints, Ints]:
    """Each one's place in its line, from 0, and which of the agents heads that line.

    The order is that in which they could have reached the target when they took up the style.
    """
    ticket = agents.recall(topic, 1)[:, 0]
    due = agents.setting.step * STEP + agents.toward(agents.target.position)[1] / agents.speed
    ticket = np.where(np.isnan(ticket), due, ticket)
    agents.keep(topic, ticket[:, None])
    order = np.lexsort((ticket, lines))
    starts = run_starts(lines[order])
    line, place = spread(np.diff(starts, append=len(order)))
    back = np.argsort(order)
    return place[back], order[starts][line][back]
