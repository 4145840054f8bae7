"""Ground that walkers prefer, avoid or are forbidden: its settings and its panel."""
