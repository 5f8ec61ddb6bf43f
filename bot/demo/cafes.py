"""The demo's board: invented cafés, and answers from simulated friends."""

import itertools
import random
from collections.abc import Sequence
from datetime import timedelta

from bot.formats.lists import parse_list
from bot.standin import Chat, User
from bot.usecases import answers, boards, groups, items, membership, people
from bot.usecases.templates import TEMPLATES
from bot.usecases.work import Work
from storage import boards as stored
from storage.models import Board, Item, Member

TEMPLATE = next(template for template in TEMPLATES if template.name == "Cafés")

# Where each is, and how good it is for: laptop, reading, meet, group.
CAFES = {
    "Inkwell": ("university", (1.6, 1.3, -0.2, -0.6)),
    "Long Table": ("centre", (1.3, -0.4, 0.8, 2.0)),
    "Footnote": ("university", (1.0, 1.9, -0.5, -1.3)),
    "Slow Heron": ("harbour", (0.6, 1.2, 1.0, 0.0)),
    "Second Draft": ("university", (0.8, 0.1, 0.0, 0.5)),
    "Fern & Flint": ("old town", (0.0, 0.6, 1.7, 0.4)),
    "Tram Shed": ("harbour", (0.2, -0.9, 0.3, 1.5)),
    "Blue Kettle": ("old town", (-0.4, 0.4, 0.5, -0.4)),
    "Moth & Lantern": ("old town", (-0.8, 0.7, 0.9, -0.9)),
    "Café Zéphyr": ("centre", (-0.9, -0.6, 0.2, 0.3)),
    "Salt Window": ("harbour", (-1.3, -0.8, -0.6, -1.0)),
    "The Standing Room": ("centre", (-1.9, -1.8, -1.2, -1.5)),
}
DIVISIVE = "Tram Shed"  # half of the friends love its noise
ANSWERS_EACH = 9, 6, 6, 4  # on each criterion, of 45 pairs that each friend could answer
TASTE_SD = 0.35
NOISE_SD = 0.4


def seed(work: Work, friends: Sequence[User], group: Chat) -> Board:
    """The first friend owns the bot and the board, which is attached to the group."""
    owner, *others = [people.meet(work, user.id, user.first_name, True) for user in friends]
    people.offer_ownership(work, owner)
    board = boards.create(work, TEMPLATE.name, owner, TEMPLATE.criteria)
    cafes = items.add(work, board.id, parse_list("\n".join(CAFES))).added
    for cafe in cafes:
        items.describe(work, cafe, {"location": CAFES[cafe.name][0]})
    for person in others:
        membership.admit(work, board, person).shares_taste = True
    groups.attach(work, groups.meet(work, group.id), board)
    chance = random.Random(1)
    for number, member in enumerate(stored.members(work.session, board.id)):
        _answer(work, member, cafes, number, chance)
    return board


def _answer(
    work: Work, member: Member, cafes: list[Item], number: int, chance: random.Random
) -> None:
    untried = [cafes[number + 2], cafes[number + 7]]
    answers.mark_tried(work, member, [cafe.id for cafe in untried], False)
    tried = [cafe for cafe in cafes if cafe not in untried]
    taste = {cafe: chance.gauss(0, TASTE_SD) for cafe in tried}
    for cafe in tried:
        if cafe.name == DIVISIVE:
            taste[cafe] += 1.5 if number % 2 else -1.5
    pairs = list(itertools.combinations(tried, 2))
    given = []
    for column, criterion in enumerate(stored.criteria(work.session, member.board_id)):
        score = {cafe: CAFES[cafe.name][1][column] + taste[cafe] for cafe in tried}
        for first, last in chance.sample(pairs, ANSWERS_EACH[column]):
            difference = chance.gauss(score[first] - score[last], NOISE_SD)
            weight = max(-2, min(2, round(difference / 0.8))) / 2
            given.append((answers.Pair(criterion, first, last), weight))
    random.Random(number).shuffle(given)
    today = work.now
    for days_ago, (pair, weight) in reversed(list(enumerate(given))):
        work.now = today - timedelta(days=days_ago)  # one a day up to today, so there are trends
        answers.record(work, member, pair, weight)
