"""Squares, ground, thin walls and lines of sight. Knows no game."""
