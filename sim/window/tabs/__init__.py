"""The tabs beside the map, each laid out from the state whenever that changes."""
