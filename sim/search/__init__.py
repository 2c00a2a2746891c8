"""Finding the best route or strategy under any game, from tables that are derived from its rules."""
