"""The use cases of an invasion."""
