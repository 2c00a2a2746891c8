"""Dice and cards: their exact distributions, and seeded draws."""
