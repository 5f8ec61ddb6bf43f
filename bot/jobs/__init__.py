"""What the bot does on a schedule."""
