"""Stories: English sentences, and the mind that acts them."""
