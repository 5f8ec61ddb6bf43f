"""Ready-made boards."""

from dataclasses import dataclass

OVERALL = "overall"


@dataclass(frozen=True)
class Template:
    symbol: str
    name: str
    criteria: dict[str, str]  # name: wording


# Buttons carry a template's position, so add new ones at the end.
TEMPLATES = [
    Template(
        "☕",
        "Cafés",
        {
            "laptop": "Where would you rather camp out and work?",
            "reading": "Where would you rather settle in with a book?",
            "meet": "Where would you rather meet a friend?",
            "group": "Where would you rather bring a whole group?",
        },
    ),
    Template("🎬", "Films", {OVERALL: "Which film did you like more?"}),
    Template(
        "🎲",
        "Board games",
        {
            OVERALL: "Which would you rather play tonight?",
            "newcomers": "Which would you rather teach to a newcomer?",
        },
    ),
    Template(
        "🍜",
        "Restaurants",
        {"food": "Where is the food better?", "value": "Where do you get more for your money?"},
    ),
]
