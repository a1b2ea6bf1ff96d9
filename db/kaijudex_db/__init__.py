"""Kaijudex's tables and connections. Internal: only `kaijudex.services` and migrations use it."""
