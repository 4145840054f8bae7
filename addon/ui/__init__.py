"""Properties, operators, panels and the overlay: thin, over reading and baking."""
