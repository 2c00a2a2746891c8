"""The compiled inner loop of the search. It never allocates: `records.py` has the arrays that it works in."""
