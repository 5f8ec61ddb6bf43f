"""/criteria: adding, renaming, rewording and archiving."""

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_typed
from bot.usecases import criteria
from bot.views import keeping as views
from bot.views import text
from bot.views.screen import button
from storage import boards
from storage.models import Criterion


def _criterion(chat: Chat, criterion_id: int) -> Criterion:
    return chat.work.part(Criterion, criterion_id, chat.board.id)


@on_command(
    "criteria", Access.MEMBER, Help(Section.KEEP, "📐 Criteria", "what to rank them on", "[a, b]")
)
@on_typed("criteria", Access.MEMBER)
def list_or_add(chat: Chat, words: str) -> None:
    note = None
    if wanted := _parse(words):
        added = [each.name for each in criteria.add(chat.work, chat.board.id, wanted)]
        note = f"Added {text.listing(added, 12)}." if added else "Those were there already."
    every = boards.criteria(chat.work.session, chat.board.id, archived=None)
    chat.show(views.criteria(chat.board, every, note))


def _parse(words: str) -> dict[str, str | None]:
    """Names between commas, or a line `name: wording`."""
    wanted: dict[str, str | None] = {}
    for line in words.splitlines():
        names, _, wording = line.partition(":")
        typed = [name for name in names.split(",") if name.strip()]
        wanted |= dict.fromkeys(typed) | dict.fromkeys(typed[-1:], wording.strip() or None)
    return wanted


@on_button("add_criteria", Access.MEMBER)
def ask_for_criteria(chat: Chat) -> None:
    question = (
        "Send the new criteria, as in <code>coffee, quiet</code>, or one with its question:\n"
        "<code>date: Where would you rather go on a date?</code>"
    )
    cancel = button("Cancel", "/criteria", chat.board.id)
    chat.prompt(views.ask_for(chat.board, question, cancel), "criteria")


@on_button("criterion", Access.MEMBER)
def edit(chat: Chat, criterion_id: int) -> None:
    chat.show(views.criterion_editor(chat.board, _criterion(chat, criterion_id)))


def _ask(chat: Chat, criterion_id: int, what: str, name: str) -> None:
    question = f"Send the new {what} for {text.name(_criterion(chat, criterion_id).name)}."
    cancel = button("Cancel", "criterion", chat.board.id, criterion_id)
    chat.prompt(views.ask_for(chat.board, question, cancel), name, criterion_id)


@on_button("rename_criterion", Access.MEMBER)
def ask_for_name(chat: Chat, criterion_id: int) -> None:
    _ask(chat, criterion_id, "name", "rename_criterion")


@on_typed("rename_criterion", Access.MEMBER)
def rename(chat: Chat, name: str, criterion_id: int) -> None:
    criteria.rename(chat.work, _criterion(chat, criterion_id), name)
    edit(chat, criterion_id)


@on_button("reword", Access.MEMBER)
def ask_for_wording(chat: Chat, criterion_id: int) -> None:
    _ask(chat, criterion_id, "question", "reword")


@on_typed("reword", Access.MEMBER)
def reword(chat: Chat, wording: str, criterion_id: int) -> None:
    criteria.reword(chat.work, _criterion(chat, criterion_id), wording)
    edit(chat, criterion_id)


@on_button("shelve_criterion", Access.ADMIN)
def shelve(chat: Chat, criterion_id: int, archive: int) -> None:
    criteria.set_archived(chat.work, _criterion(chat, criterion_id), bool(archive))
    edit(chat, criterion_id)
