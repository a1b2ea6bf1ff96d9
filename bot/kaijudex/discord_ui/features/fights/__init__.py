"""/monster fight: spars and challenges."""
