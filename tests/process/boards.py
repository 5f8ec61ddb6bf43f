"""Boards written straight into a database, and people who tap on them."""

from contextlib import closing

from sqlalchemy import select

from benchmarks.simulation import Friends
from bot.settings import Settings
from bot.usecases import boards, membership, people
from bot.usecases.answers import Response
from bot.usecases.work import Services
from bot.views.screen import Action
from storage import observations
from storage.models import Answer, Criterion, Item, Member, Person

SMALL = 12, 1, 0


def seed(database_url, *plans):
    """A board for each (users, (items, criteria, answers)); returns their ids. The first user
    is its admin, and the very first the bot's owner. A user's last board is their current one."""
    settings = Settings.exactly(database_url=database_url, max_boards=len(plans) + 50)
    with closing(Services(settings)) as services, services.work() as work:
        return [_board(work, number, users, *size) for number, (users, size) in enumerate(plans)]


def _board(work, number, users, item_count, criterion_count, answer_count):
    friends = Friends.draw(item_count, criterion_count, len(users), seed=number)
    persons = [people.meet(work, user.id, user.first_name, in_private=True) for user in users]
    for user in users:
        user.chat.statuses[user.world.bot] = "member"  # as if they had pressed Start
    people.offer_ownership(work, persons[0])
    board = boards.create(work, f"Board {number}", persons[0], dict.fromkeys(friends.criteria))
    members = [membership.admit(work, board, person) for person in persons]
    items = [
        Item(board_id=board.id, key=key, name=f"Café {n}", attributes={"area": f"area {n % 5}"})
        for n, key in enumerate(friends.items)
    ]
    work.session.add_all(items)
    criteria = work.session.scalars(select(Criterion).where(Criterion.board_id == board.id))
    names = [*friends.people, *friends.items, *friends.criteria]
    ids = dict(zip(names, (row.id for row in [*members, *items, *criteria]), strict=True))
    stamp = {"board_id": board.id, "at": work.now, "revision": work.revise(board.id, layout=True)}
    columns = "member_id", "criterion_id", "first_id", "last_id"
    rows = [
        dict(zip(columns, map(ids.get, answer[:4]), strict=True), weight=answer.weight, **stamp)
        for answer in friends.answers(answer_count)
    ]
    observations.append(work.session, Answer, rows)
    return board.id


class Player:
    """Someone in a private chat, who remembers what they answered."""

    def __init__(self, telegram, name):
        self.telegram, self.user = telegram, telegram.user(name)
        self.card = None
        self.given = []  # (question or None, weight), for each tap that must be stored

    async def send(self, text, seconds=60):
        before = len(self.user.chat.bot_messages)
        self.user.send(text)
        await self.telegram.until(lambda: len(self.user.chat.bot_messages) > before, seconds)
        return self.user.chat.last

    async def open(self, command="/ask"):
        self.card = await self.send(command)

    def tap(self, key=Response.FIRST_CLEARLY):
        """Answer the card or the comparison, or after a round start the next."""
        for button in (button for row in self.card.buttons for button in row if button.data):
            action = Action.parse(button.data)
            if action.name in ("respond", "vs_answer") and action.args[-1] == key:
                question = action.args[0] if action.name == "respond" else None
                # On a card only the first tap counts. On a comparison every tap does.
                if question is None or question not in dict(self.given):
                    self.given.append((question, Response(key).weight))
                return self.user.tap(button)
        return self.user.tap(self.card.button("Keep going"))

    async def next_card(self, seconds=60):
        shown = self.card.markup
        await self.telegram.until(lambda: self.card.markup != shown, seconds)

    async def answer(self, count=1):
        for _ in range(count):
            self.tap()
            await self.next_card()

    def stored(self, deployment):
        query = select(Answer.question_id, Answer.weight).join(Member).join(Person)
        query = query.where(Person.telegram_id == self.user.id).order_by(Answer.id)
        return [tuple(row) for row in deployment.rows(query)]
