"""The d100 rules as tables and a compiled step, for the search."""
