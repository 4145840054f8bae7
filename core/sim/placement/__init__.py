"""Where everyone starts, clear of the set and of each other."""
