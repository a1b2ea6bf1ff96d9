"""Bytes to values and back. Internal: import the public names from `kaijudex`."""
