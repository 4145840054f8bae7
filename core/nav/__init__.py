"""Getting about: the walkable surface, routes and flow fields."""
