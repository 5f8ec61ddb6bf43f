"""Boards of any size, drawn from the ranker's own model."""

from dataclasses import dataclass

import numpy as np

from ranking import Answer, Ranker

KEY_EDGES = np.array([-1.3, -0.35, 0.35, 1.3])
NOISE = 0.55

# Items, criteria, members, answers.
SIZES = {"usual": (30, 4, 6, 600), "ten times": (300, 4, 20, 6000), "large": (2000, 1, 50, 30000)}


@dataclass
class Friends:
    """People who answer from known scores, with noise."""

    scores: np.ndarray  # people x criteria x items
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self.people, self.criteria, self.items = (
            [f"{kind}{k}" for k in range(count)]
            for kind, count in zip(("person", "criterion", "item"), self.scores.shape, strict=True)
        )

    @classmethod
    def draw(
        cls, items: int, criteria: int, people: int, seed: int = 0, shared: float = 0.3
    ) -> "Friends":
        rng = np.random.default_rng(seed)
        mixing = np.linalg.cholesky(0.55 * np.eye(criteria) + 0.45)
        common, *own = mixing @ rng.standard_normal((people + 1, criteria, items))
        return cls(np.sqrt(shared) * common + np.sqrt(1 - shared) * np.array(own), rng)

    def answer(
        self, person: str, criterion: str, first: str, last: str, at: float | None = None
    ) -> Answer:
        scores = self.scores[self.people.index(person), self.criteria.index(criterion)]
        gap = scores[self.items.index(first)] - scores[self.items.index(last)]
        key = np.digitize(gap + self.rng.normal(0, NOISE), KEY_EDGES)
        return Answer(person, criterion, first, last, float(key - 2) / 2, at)

    def answers(self, count: int) -> list[Answer]:
        """To distinct random questions, the people taking turns."""
        answers: dict[tuple[str, ...], Answer] = {}
        while len(answers) < count:
            person = self.people[len(answers) % len(self.people)]
            criterion = self.criteria[self.rng.integers(len(self.criteria))]
            a, b = sorted(self.rng.choice(len(self.items), 2, replace=False))
            question = person, criterion, self.items[a], self.items[b]
            answers[question] = self.answer(*question)
        return list(answers.values())

    def ranker(self, answers: list[Answer], **options: object) -> Ranker:
        ranker = Ranker(self.items, self.criteria, **options)
        for answer in answers:
            ranker.record(*answer)
        return ranker

    def tap(self, ranker: Ranker, person: str, at: float | None = None) -> Answer | None:
        """Answer the ranker's next question, if it has one."""
        if not (question := ranker.next_question(person)):
            return None
        answer = self.answer(person, question.criterion, question.first, question.last, at)
        ranker.record(*answer)
        return answer
