"""The Pokédex's screens."""
