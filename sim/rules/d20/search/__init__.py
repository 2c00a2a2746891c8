"""The d20 rules a second time, as tables and a compiled step for the search."""
