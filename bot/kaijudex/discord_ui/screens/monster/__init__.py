"""Members' monsters: their cards, training, catches, growth and trades."""
