"""Whole crossings, in which the foes move between the mover's turns."""
