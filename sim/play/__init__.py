"""Playing turns under any game: who threatens what, the foes' turns, exact odds and rolled dice."""
