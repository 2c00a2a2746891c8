"""Answers in words: plain text and small records, which the terminal, the window and the report lay out."""
