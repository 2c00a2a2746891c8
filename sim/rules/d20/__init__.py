"""The d20 house page, with 3.5 and Pathfinder 1e as other tables for the same rules."""
