"""The flip rules: cards against a ladder of targets."""
