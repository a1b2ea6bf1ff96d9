"""/pokedex: looking things up."""
