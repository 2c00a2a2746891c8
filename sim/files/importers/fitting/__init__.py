"""Fitting walls that were drawn freehand to the grid, so that no room leaks and no doorway is lost."""
