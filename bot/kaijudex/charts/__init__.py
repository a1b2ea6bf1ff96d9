"""Values to PNG. Internal."""
