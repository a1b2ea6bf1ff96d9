"""Every slash command and control."""
