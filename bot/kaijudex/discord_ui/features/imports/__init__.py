"""/pokedex import and /pokedex reset."""
