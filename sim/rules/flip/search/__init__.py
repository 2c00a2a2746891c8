"""The flip rules as tables and a compiled step, for the search."""
