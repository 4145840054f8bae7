"""The navigator of single walkers, who each follow a route of their own."""
