"""The navigator of crowds in formation, who keep to places about one guide."""
