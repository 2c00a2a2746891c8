"""Pursuits: a race to ten points, with no map."""
