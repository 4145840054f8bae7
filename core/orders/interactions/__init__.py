"""Orders that use things: pick up, put down, give, sit, eat, drink, pour, pin up and open."""

from .attending import do_business, pause_for_gifts
from .keyed import KeyedOrders
from .ledger import Ledger
from .meetings import Meetings
from .replay import Replay, cannot_meet
from .state import Interactions

__all__ = [
    "Interactions",
    "KeyedOrders",
    "Ledger",
    "Meetings",
    "Replay",
    "cannot_meet",
    "do_business",
    "pause_for_gifts",
]
