"""Scenario and map files: reading, checking and saving them."""
