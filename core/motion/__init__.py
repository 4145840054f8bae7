"""From a wish to move to a step that is safe and within a body's limits."""
