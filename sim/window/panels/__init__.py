"""The bars and tabs around the map, each laid out from the state whenever that changes."""
