"""Taking one's things out, and being forgotten."""

import re

from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command
from bot.usecases import forgetting
from bot.views import files


@on_command(
    "export",
    Access.MEMBER,
    Help(Section.YOU, "📤 Export", "the items, the ranking and your answers, for a spreadsheet"),
    private=True,
)
def export(chat: Chat, words: str) -> None:
    from bot.formats import writing  # most runs of the bot never write a file
    from bot.usecases.exports.tables import Tables

    def send(name: str, content: bytes, about: str) -> None:
        stem = re.sub(r"\W+", "-", chat.board.name.casefold())[:40].strip("-") or "board"
        chat.send_file(f"{stem}-{name}.csv", content, files.export_caption(chat.board, about))

    tables = Tables(chat.work, chat.board, chat.member)
    items = writing.as_csv(tables.items(), ["name", "id"])
    send("items", items, "the items. Edit this and send it back to update them.")
    if ranking := tables.ranking():
        send("ranking", writing.as_csv(ranking), "the group's ranking on each criterion.")
    own = {"answers": tables.answers(), "ratings": tables.ratings(), "tried": tables.tried()}
    if any(own.values()):
        send("my-answers", writing.as_stacked_csv(own), "your own answers and ratings.")


@on_command(
    "forget", Access.PERSON, Help(Section.YOU, "", "erase everything about you"), private=True
)
def ask_to_forget(chat: Chat, words: str) -> None:
    found = forgetting.footprint(chat.work, chat.person)
    chat.say(files.confirm_forgetting(found, chat.keep("forget", {})))


@on_button("forget", Access.PERSON, private=True)
def forget(chat: Chat, draft_id: int) -> None:
    chat.recall("forget", draft_id)  # an old button must not erase someone who has come back
    forgetting.forget(chat.work, chat.person)
    chat.show(files.forgotten())


@on_button("keep_me", Access.PERSON, private=True)
def keep(chat: Chat, draft_id: int) -> None:
    chat.work.session.delete(chat.recall("forget", draft_id))
    chat.show(files.not_forgotten())
