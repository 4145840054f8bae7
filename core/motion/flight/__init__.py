"""How bodies move in air and water: a swimmer is a flier with gentler limits."""
