"""Handlers parse, call a use case and reply. Importing a module registers its routes, and the
order here is the order within each section of /help."""

# isort: off
from bot.handlers import rounds, group_cards, own_answers, rankings, evidence  # noqa: F401
from bot.handlers import ratings, outings, suggestions  # noqa: F401
from bot.handlers import adding, items, criteria, start, boards, admin, reminders  # noqa: F401
from bot.handlers import importing, leaving, diagnoses  # noqa: F401
