"""Pathfinder Second Edition, remastered."""
