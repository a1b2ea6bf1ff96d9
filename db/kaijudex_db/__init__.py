"""Kaijudex's tables and connections. Internal."""
