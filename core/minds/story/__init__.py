"""Stories: English sentences, and the mind that acts them."""

from .conditions import parse_english_condition
from .mind import Stories

__all__ = ["Stories", "parse_english_condition"]
