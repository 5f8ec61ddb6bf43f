"""What Tossup does, with no Telegram in it: chat and command line call the same functions."""
