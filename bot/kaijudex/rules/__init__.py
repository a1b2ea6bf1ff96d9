"""The rules, with no I/O. Internal: import the public names from `kaijudex`."""
