"""Statistics: plain values in and out. NumPy and SciPy only, until a refit is asked for."""

from ranking.observations import Answer, Rating, Snapshot
from ranking.questions import Question
from ranking.ranker import Ranker
from ranking.summaries import Duel, Split, Standing

__all__ = ["Answer", "Duel", "Question", "Ranker", "Rating", "Snapshot", "Split", "Standing"]
