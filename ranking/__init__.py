"""Statistics: plain values in and out. NumPy and SciPy only, until a refit is asked for."""

from ranking.drivers import Driver
from ranking.likeness import Similar, Twin
from ranking.observations import Answer, Rating, Snapshot
from ranking.picking import Choice
from ranking.popularity import Popular
from ranking.questions import Question
from ranking.ranker import Ranker
from ranking.reasons import Reason
from ranking.recommending import Recommendation
from ranking.summaries import Duel, Split, Standing
from ranking.validation import Validation

__all__ = [
    "Answer",
    "Choice",
    "Driver",
    "Duel",
    "Popular",
    "Question",
    "Ranker",
    "Rating",
    "Reason",
    "Recommendation",
    "Similar",
    "Snapshot",
    "Split",
    "Standing",
    "Twin",
    "Validation",
]
