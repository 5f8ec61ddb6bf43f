"""A stand-in for Telegram on loopback: the Bot API on one side, people on the other."""

from bot.standin.calls import Call, File
from bot.standin.chats import Chat
from bot.standin.messages import Button, Message, Tap
from bot.standin.people import User
from bot.standin.server import StandIn

__all__ = ["Button", "Call", "Chat", "File", "Message", "StandIn", "Tap", "User"]
