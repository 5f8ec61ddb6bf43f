"""How large a board may grow."""

from bot.errors import OverLimit
from bot.settings import Settings


def require_room(settings: Settings, items: int, criteria: int) -> None:
    """Refuse a board that would have this many items (archived ones too) and active criteria."""
    if criteria > settings.max_criteria:
        raise OverLimit(
            f"That would make {criteria} criteria; a board can have {settings.max_criteria}."
            " Nothing was changed."
        )
    if items * criteria > settings.max_scores:
        raise OverLimit(
            f"That would make {items:,} items × {criteria} criteria = {items * criteria:,};"
            f" a board can have {settings.max_scores:,}. Nothing was changed."
        )
