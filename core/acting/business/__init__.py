"""Orders that use things: pick up, put down, give and sit."""

from .attending import do_business, pause_for_gifts
from .state import Business

__all__ = ["Business", "do_business", "pause_for_gifts"]
