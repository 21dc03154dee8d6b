"""The Discord bot: one more front door onto the same tables. It knows no game."""
