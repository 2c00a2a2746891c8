"""Creatures of Pathfinder 2e."""
