"""The d100 rules: percentile tests, engagement, treacherous ground and pursuits."""
