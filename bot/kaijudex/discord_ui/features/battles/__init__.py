"""/battle and /history, with the replay."""
