"""/items: renaming, describing, archiving and merging."""

import re

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_typed
from bot.errors import Mistake
from bot.usecases import items
from bot.views import keeping as views
from bot.views import pickers, text
from bot.views.screen import button
from storage import boards
from storage.models import Item


def _item(chat: Chat, item_id: int) -> Item:
    return items.listed(chat.work, chat.board.id, item_id)


@on_command(
    "items", Access.MEMBER, Help(Section.KEEP, "✏️ Items", "rename, describe, merge, archive", "[A]")
)
def list_items(chat: Chat, words: str) -> None:
    edit(chat, items.find(chat.work, chat.board.id, words, archived=None).id if words else 0)


@on_button("edit_item", Access.MEMBER)
def edit(chat: Chat, item_id: int = 0, page: int = 0) -> None:
    board = chat.board
    if item_id:
        chat.show(views.item_editor(board, _item(chat, item_id)))
        return
    every = boards.items(chat.work.session, board.id, archived=None)
    active = [item for item in every if not item.is_archived]
    extra = [button("➕ Add", "/add", board.id)] if active else []
    extra += [button("🗄 Archived", "archived", board.id)] * (len(active) < len(every))
    question = f"{text.count(len(active), 'item')}. Tap one to change it."
    chat.show(
        pickers.items(board, question, active, page, "edit_item", typed="/items NAME", extra=extra)
    )


@on_button("archived", Access.MEMBER)
def archived(chat: Chat, item_id: int = 0, page: int = 0) -> None:
    if item_id:
        edit(chat, item_id)
    else:
        shelved = boards.items(chat.work.session, chat.board.id, archived=True)
        chat.show(pickers.items(chat.board, "The archived items:", shelved, page, "archived"))


def _ask(chat: Chat, item: Item, question: str, name: str) -> None:
    cancel = button("Cancel", "edit_item", chat.board.id, item.id)
    chat.prompt(views.ask_for(chat.board, question, cancel), name, item.id)


@on_button("rename_item", Access.MEMBER)
def ask_for_name(chat: Chat, item_id: int) -> None:
    item = _item(chat, item_id)
    _ask(chat, item, f"Send the new name for <b>{text.name(item.name)}</b>.", "rename_item")


@on_typed("rename_item", Access.MEMBER)
def rename(chat: Chat, name: str, item_id: int) -> None:
    item = _item(chat, item_id)
    items.rename(chat.work, item, name)
    chat.say(views.item_editor(chat.board, item, "Renamed."))


@on_button("describe", Access.MEMBER)
def ask_for_attributes(chat: Chat, item_id: int) -> None:
    item = _item(chat, item_id)
    _ask(chat, item, views.attributes_question(item), "describe")


@on_typed("describe", Access.MEMBER)
def describe(chat: Chat, typed: str, item_id: int) -> None:
    item = _item(chat, item_id)
    items.describe(
        chat.work, item, dict(_detail(line) for line in typed.splitlines() if line.strip())
    )
    chat.say(views.item_editor(chat.board, item, views.attributes_saved(item)))


def _detail(line: str) -> tuple[str, str]:
    if re.match(r"\s*https?://", line):
        return "link", line.strip()
    if not (match := re.fullmatch(r"([^:=]+)[:=](.*)", line)):
        raise Mistake(f"“{line[:60]}” needs a name and a value, as in location: old town.")
    return match[1].strip(), match[2].strip()


@on_button("shelve", Access.ADMIN)
def shelve(chat: Chat, item_id: int, archive: int) -> None:
    item = _item(chat, item_id)
    items.set_archived(chat.work, item, bool(archive))
    note = "Archived. Its answers are kept." if archive else "Restored, with its answers."
    chat.show(views.item_editor(chat.board, item, note))


@on_button("merge", Access.ADMIN)
def choose_heir(chat: Chat, item_id: int, heir_id: int = 0, page: int = 0) -> None:
    item = _item(chat, item_id)
    if heir_id:
        chat.show(views.confirm_merge(chat.board, item, _item(chat, heir_id)))
    else:
        others = [
            each for each in boards.items(chat.work.session, chat.board.id) if each is not item
        ]
        question = f"Merge <b>{text.name(item.name)}</b> into which item?"
        chat.show(pickers.items(chat.board, question, others, page, "merge", item.id))


@on_button("merge_now", Access.ADMIN)
def merge(chat: Chat, item_id: int, heir_id: int) -> None:
    item, heir = _item(chat, item_id), _item(chat, heir_id)
    items.merge(chat.work, item, heir)
    chat.show(
        views.item_editor(
            chat.board, heir, f"It now has the answers of {text.name(item.name)} too."
        )
    )
