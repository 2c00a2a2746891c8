"""The compiled search within one turn. It never allocates: `records.py` has the arrays that it works in."""
