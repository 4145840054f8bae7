"""Moves vehicles. Each has its way worked out beforehand, and chooses only its speed along it."""
