"""The use cases of a server's Pokédex."""
