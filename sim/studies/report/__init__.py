"""What a designer wants to know about one scenario."""
