"""The live preview: the simulation in the viewport, with nothing baked."""
