"""Takes walkers to their goals by deck, ladder and escalator. Their orders wait meanwhile."""
