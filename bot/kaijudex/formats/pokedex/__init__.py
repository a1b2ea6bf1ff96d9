"""Pokédex files, from bytes to species and back."""
