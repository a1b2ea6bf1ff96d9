"""/invasion, and the buttons of the board and the panel."""
