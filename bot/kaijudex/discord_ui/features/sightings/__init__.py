"""Wild creatures that appear in the home channel, and are caught by naming them."""
