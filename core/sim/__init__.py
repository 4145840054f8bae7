"""The step, and the loop that turns a Stage into a Take."""
