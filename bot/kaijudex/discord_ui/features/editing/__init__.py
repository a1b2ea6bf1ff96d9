"""/pokedex edit and /pokedex remove."""
