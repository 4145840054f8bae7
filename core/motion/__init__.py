"""From a preferred velocity to a step that is safe and within a body's limits."""
