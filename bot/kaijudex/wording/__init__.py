"""Values to the sentences that both Discord and the command line show. Internal."""
