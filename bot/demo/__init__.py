"""The real bot, a stand-in for Telegram and a chat page, all on this machine."""
