"""/pokedex import, /pokedex reset and /pokedex undo."""
