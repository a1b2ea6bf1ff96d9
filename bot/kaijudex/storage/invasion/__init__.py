"""Invasions into tables and out again."""
