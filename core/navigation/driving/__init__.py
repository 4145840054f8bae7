"""The navigator of vehicles, for which lanes are what the walkable surface is to walkers."""
