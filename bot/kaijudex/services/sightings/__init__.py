"""Sightings: `naming` is what members do, and `posts` is what the schedule does."""
