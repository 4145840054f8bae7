"""What characters can name and notice: things, nouns, referents and percepts."""
