"""For any ruleset: exact odds, rolled attempts and the search."""
