"""Pokédexes into tables and out again."""
