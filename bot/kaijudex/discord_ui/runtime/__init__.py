"""The bot as a running program: its client, start, stop and periodic work."""
