"""/add: a pasted list, a line with commas, a shared place."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from telegram import Message

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_received, on_typed
from bot.errors import Mistake
from bot.formats.lists import ListedItem, parse_list
from bot.usecases import items, rounds
from bot.usecases.items import Addition
from bot.views import cards
from bot.views import keeping as views

# Telegram's apps cut a paste at a line's end somewhere in the second half of 4,096 characters.
MAY_BE_CUT = 2000
REST_ARRIVES_WITHIN = timedelta(minutes=1)
_COMMA_OUTSIDE_BRACKETS = re.compile(r"(?:(?<!\d),|,(?!\d{3}\b)|[，、،])(?![^()]*\))")


@on_command(
    "add", Access.MEMBER, Help(Section.KEEP, "➕ Add", "add items, or paste a list", "A, B")
)
def add(chat: Chat, words: str) -> None:
    if words:
        add_typed(chat, words)
    else:
        chat.prompt(views.ask_for_items(chat.board, is_new=False), "add")


@on_typed("add", Access.MEMBER)
def add_typed(chat: Chat, text: str, is_first_list: int = 0) -> None:
    listed = parse_list(text)
    if not listed:
        raise Mistake("I found no names in that. Send one on each line.")
    may_be_cut = len(text) > MAY_BE_CUT
    # In private the rest of a long paste follows by itself; in a group it never reaches the bot.
    stopped_at = listed[-1].name if may_be_cut and chat.group else None
    card_follows = bool(is_first_list) and not (may_be_cut or chat.group)
    result = _add(chat, listed, stopped_at, card_follows)
    if may_be_cut and not chat.group:
        chat.expect("add", life=REST_ARRIVES_WITHIN)
    elif card_follows and result.total > 1:
        chat.say(cards.step(chat.board, rounds.start(chat.work, chat.member)))


def _add(
    chat: Chat,
    listed: Sequence[ListedItem],
    stopped_at: str | None = None,
    card_follows: bool = False,
    as_typed: bool = False,
) -> Addition:
    """`as_typed` is for second thoughts: no splitting at commas, and no doubts about repeats."""
    work, board, whole = chat.work, chat.board, listed[0]
    parts = [ListedItem(part) for part in _COMMA_OUTSIDE_BRACKETS.split(whole.name) if part.strip()]
    is_split = len(listed) == 1 and len(parts) > 1 and not (as_typed or whole.link)
    is_split = is_split and not items.called(work, board.id, whole.name)
    result = items.add(work, board.id, parts if is_split else listed, even_if_alike=as_typed)
    split = {"name": whole.name, "parts": [item.id for item in result.added]}
    alike = [[entry.name, entry.link] for entry, _ in result.lookalikes]
    whole_id = chat.keep("whole", split) if is_split else 0
    alike_id = chat.keep("alike", {"listed": alike}) if alike else 0
    chat.show(views.addition(board, result, whole_id, alike_id, stopped_at, card_follows))
    return result


def _take(chat: Chat, kind: str, draft_id: int) -> dict[str, Any]:
    draft = chat.recall(kind, draft_id)
    chat.work.session.delete(draft)
    return draft.content


@on_button("add_whole", Access.MEMBER)
def keep_as_one_name(chat: Chat, draft_id: int) -> None:
    whole = _take(chat, "whole", draft_id)
    items.take_back(chat.work, chat.board.id, whole["parts"])
    _add(chat, [ListedItem(whole["name"])], as_typed=True)


@on_button("add_alike", Access.MEMBER)
def add_lookalikes(chat: Chat, draft_id: int) -> None:
    listed = [ListedItem(name, link) for name, link in _take(chat, "alike", draft_id)["listed"]]
    _add(chat, listed, as_typed=True)


@on_received("text", Access.MEMBER)
def offer_to_add(chat: Chat, message: Message) -> None:
    listed = parse_list(message.text or "")
    if not listed:
        raise Mistake("I didn't understand that. /help lists what I can do.")
    draft_id = chat.keep("list", {"text": message.text})
    chat.say(views.offer_to_add(chat.board, [entry.name for entry in listed], draft_id))


@on_button("add_kept", Access.MEMBER)
def add_kept(chat: Chat, draft_id: int) -> None:
    _add(chat, parse_list(_take(chat, "list", draft_id)["text"]))


@on_received("venue", Access.MEMBER)
def add_venue(chat: Chat, message: Message) -> None:
    if venue := message.venue:
        spot = f"{venue.location.latitude},{venue.location.longitude}"
        link = f"https://www.google.com/maps/search/?api=1&query={spot}"
        namesake = items.called(chat.work, chat.board.id, venue.title)
        is_branch = namesake and namesake.link not in (None, link)
        name = f"{venue.title} ({venue.address})" if is_branch else venue.title
        _add(chat, [ListedItem(name, link)])
