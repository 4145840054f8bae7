"""Distances and routes in three dimensions, for whatever flies or swims."""
