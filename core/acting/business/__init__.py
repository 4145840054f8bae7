"""Orders that use things: pick up, put down, give, sit, eat, drink, pour, pin up and open."""

from .attending import do_business, pause_for_gifts
from .ledger import Ledger
from .state import Business

__all__ = ["Business", "Ledger", "do_business", "pause_for_gifts"]
