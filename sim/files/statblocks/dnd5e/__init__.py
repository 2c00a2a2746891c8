"""Creatures of 5e, in the editions of 2014 and 2024."""
