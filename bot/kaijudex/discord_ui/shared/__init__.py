"""What several features show: cards, a monster's parts, and the buttons between features."""
