"""An invasion's shared board, and each member's panel."""
