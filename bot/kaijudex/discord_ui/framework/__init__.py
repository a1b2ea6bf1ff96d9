"""How any command or click gets its answer. Nothing here knows a feature."""
