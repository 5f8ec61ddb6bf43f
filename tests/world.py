"""The real bot, talking HTTP to the stand-in, and friends who use it."""

import asyncio
import html
import re
from contextlib import AsyncExitStack

from sqlalchemy import select

from bot import app
from bot.jobs import pushes
from bot.settings import Settings
from storage import observations
from storage.models import Answer

CAFES = ["Kettle", "Harbour", "Slow Pour", "Attic", "Mill", "Lantern"]


class World:
    def __init__(self, telegram, database_url, helper):
        self.telegram, self.database_url, self.helper = telegram, database_url, helper
        self.app = None
        self._stack = AsyncExitStack()
        self._overrides = {}

    async def start(self, **overrides):
        """Start the bot, or start it afresh, with these settings changed."""
        await self.stop()
        self._overrides |= overrides
        quiet = {"refits": False, "tick_seconds": 10**9, "rate_limit": False, "flood_limit": 0}
        where = {"token": self.telegram.token, "api_url": self.telegram.url}
        settings = Settings.exactly(
            **where, database_url=self.database_url, **quiet | self._overrides
        )
        self.app = await self._stack.enter_async_context(app.running(settings, self.helper))

    restart = start

    async def stop(self):
        await self._stack.aclose()

    async def settle(self):
        """Until the bot has taken every update and sent every reply."""
        await self.telegram.until(lambda: not self.telegram.updates.pending)
        await asyncio.wait_for(self.app.settle(), 60)

    async def push_due(self):
        """One tick of the job that sends reminders."""
        await pushes.send_due(self.app.services, self.app.sender)
        await self.settle()

    def work(self):
        return self.app.services.work()

    def rows(self, kind, *where):
        with self.work() as work:
            return list(work.session.scalars(select(kind).where(*where)))

    def standing_answers(self):
        with self.work() as work:
            return list(work.session.scalars(observations.standing(Answer)))

    def friend(self, name, **details):
        return Friend(self, self.telegram.user(name, **details))

    async def board(self, items=CAFES, criteria=None, friends=(), name="Cafés"):
        """Ann makes a board, and the named friends join it. Returns Ann and them."""
        ann = self.friend("Ann")
        await ann.send("/start")
        await ann.send(f"/new {name}")
        if criteria:
            await ann.send(f"/criteria {criteria}")
        if items:
            await ann.send("/add\n" + "\n".join(items))
        return [ann, *[await ann.invite(friend) for friend in friends]]

    async def group(self, admin, *others, board="Cafés", **kind):
        """A group chat with the bot in it, and with the admin's board unless that is None."""
        group = self.telegram.group("Friends", admin.user, [each.user for each in others], **kind)
        admin.user.add(self.telegram.bot, group)
        await self.settle()
        if board:
            await admin.send(f"/attach {board}", group)
        return group


class Friend:
    def __init__(self, world, user):
        self.world, self.user, self.chat = world, user, user.chat

    async def send(self, text, chat=None, **how):
        """Returns the bot's latest message in that chat."""
        if chat and chat is not self.chat:
            text = re.sub(r"^/\w+\b(?!@)", rf"\g<0>@{self.world.telegram.username}", text)
        self.user.send(text, chat, **how)
        await self.world.settle()
        return (chat or self.chat).last

    async def tap(self, button, times=1, **how):
        """Tap a button, or the one with this label on the latest private message.

        Returns the tap, with its toast as `.text`. Messages are edited in place.
        """
        button = self.chat.last.button(button) if isinstance(button, str) else button
        taps = [self.user.tap(button, **how) for _ in range(times)]
        await self.world.settle()
        return taps[-1]

    async def forge(self, message, data):
        tap = self.user.tap_data(message, data)
        await self.world.settle()
        return tap

    async def open(self, link, group=None):
        self.user.open(link, group)
        await self.world.settle()
        return (group or self.chat).last

    async def invite_link(self):
        return re.search(r"https://t\.me/\S+", (await self.send("/invite")).text)[0]

    async def invite(self, name):
        friend = self.world.friend(name)
        await friend.open(await self.invite_link())
        return friend

    async def answer(self, count, taste, command="/ask"):
        """Answer up to `count` questions by `taste(name)`, a score or None for not tried."""
        card = await self.send(command)
        for answered in range(count):
            if "Keep going" in labels(card):
                await self.tap(card.button("Keep going"))
            if not is_card(card):
                return answered
            await self.tap(key_for(card, taste))
        return count

    async def say_prefers(self, winner, loser, criterion=""):
        """Answer one chosen pair: clearly the winner."""
        duel = await self.send(f"/vs {winner}, {loser}" + f", {criterion}" * bool(criterion))
        await self.tap(duel.buttons[0][0])


def labels(message):
    return " | ".join(button.text for row in message.buttons for button in row)


def is_card(message):
    return "Not tried:" in labels(message)


def pair_on(card):
    """The two names on a card, without the attribute that may follow each."""
    line = card.html.split("\n\n")[1]
    return tuple(
        html.unescape(re.sub("<.*?>", "", name)) for name in re.findall("<b>(.*?)</b>", line)
    )


def key_for(card, taste):
    first, last = map(taste, pair_on(card))
    if first is None or last is None:
        return card.buttons[3][first is not None]
    gap = float(first - last)
    return card.buttons[2][0] if abs(gap) < 0.3 else card.buttons[abs(gap) < 1.3][gap < 0]


def in_order(names):
    """A taste that likes `names` best first, each a clear step above the next."""
    return lambda name: -names.index(name) * 0.8 if name in names else None


def ranked(message):
    """The names in a ranking, best first."""
    return re.findall(r"^\d+\. (.+?)(?: · .*)?$", message.text, re.MULTILINE)
