"""What the window knows and does, apart from pygame."""
