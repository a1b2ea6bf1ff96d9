"""/pokedex"""
