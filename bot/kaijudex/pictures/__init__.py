"""Portraits, scenes and charts. Internal."""
