"""/invasion: the shared board, each member's panel, and the daily post."""
