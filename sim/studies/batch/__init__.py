"""Many scenarios and variations, a row for each."""
