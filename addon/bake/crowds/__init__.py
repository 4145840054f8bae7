"""Crowds as Geometry Nodes instances over stored points, which play with no add-on."""
