"""Maps from other tools. `formats.import_map` reads any of them."""
