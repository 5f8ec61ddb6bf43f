"""Telegram, the command line and scheduling."""
