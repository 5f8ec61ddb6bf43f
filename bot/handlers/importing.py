"""A file sent to the bot: preview, import on a tap, undo."""

from pathlib import PurePosixPath

from telegram import Message

from bot import names
from bot.chat import access
from bot.chat.context import Chat
from bot.chat.routes import Access, Help, Section, on_button, on_command, on_received
from bot.errors import Gone, NoBoard, NotAllowed, OverLimit
from bot.formats.contents import Contents
from bot.usecases import criteria, drafts, membership, people
from bot.usecases.imports import applying, planning, undoing
from bot.usecases.imports.planning import Options
from bot.views import files
from bot.views.files import Choices
from storage import boards
from storage.models import Draft, Import

DRAFT = "file"
SMALL_FILE = 20_000  # bytes of text that are read sooner than the helper process would wake


@on_command(
    "import",
    Access.PERSON,
    Help(Section.KEEP, "📥 Import", "bring in a list, a spreadsheet or a service's export"),
    private=True,
)
def explain(chat: Chat, words: str) -> None:
    chat.say(files.how_to_import(chat.work.settings.max_file_mb))


@on_received("document", Access.PERSON, private=True)
def receive(chat: Chat, message: Message) -> None:
    """Only Telegram's id for the file is kept, so that its notes are never stored."""
    if chat.boards():
        access.grant(chat, Access.MEMBER, 0)
    elif not people.may_create_boards(chat.work, chat.person):
        raise NoBoard
    if document := message.document:
        content = {"name": names.tidy(document.file_name or ""), "file_id": document.file_id}
        planning.limits_of(chat.work.settings).check_size("That file", document.file_size or 0)
        contents = _read(chat, **content)
        # Planned before the draft is written, so that the database is not locked meanwhile.
        options = _options(chat, contents, Choices(0))
        plan = planning.plan(chat.work, chat.granted_board, contents, options)
        draft_id = drafts.keep(chat.work, DRAFT, content, chat.chat_id, None, chat.person)
        _show(chat, _draft(chat, draft_id), plan, Choices(draft_id))


@on_button("preview", Access.MEMBER, private=True)
@on_button("preview_new", Access.PERSON, private=True)
def preview(chat: Chat, draft_id: int, only_present: int, speaker: int, criterion_id: int) -> None:
    draft, choices = _draft(chat, draft_id), Choices(draft_id, only_present, speaker, criterion_id)
    contents = _read(chat, **draft.content)
    options = _options(chat, contents, choices)
    _show(chat, draft, planning.plan(chat.work, chat.granted_board, contents, options), choices)


@on_button("import", Access.MEMBER, private=True)
@on_button("import_new", Access.PERSON, private=True)
def accept(chat: Chat, draft_id: int, only_present: int, speaker: int, criterion_id: int) -> None:
    work, draft = chat.work, _draft(chat, draft_id)
    contents = _read(chat, **draft.content)
    options = _options(chat, contents, Choices(draft_id, only_present, speaker, criterion_id))
    if chat.granted_board:
        result = applying.onto(work, chat.board, contents, options)
        membership.make_current(work, chat.member)
    else:
        people.require_may_create_boards(work, chat.person)
        result = applying.onto_new_board(work, _board_name(draft), chat.person, contents, options)
    work.session.delete(draft)
    chat.show(files.imported(result))


@on_button("import_cancel", Access.PERSON, private=True)
def cancel(chat: Chat, draft_id: int) -> None:
    chat.work.session.delete(_draft(chat, draft_id))
    chat.show(files.cancelled())


@on_button("import_undo", Access.MEMBER, private=True)
def undo(chat: Chat, import_id: int) -> None:
    record = chat.work.get(Import, import_id)
    if record.board_id != chat.board.id:
        raise Gone
    if record.member_id != chat.member.id:
        raise NotAllowed("Only whoever imported a file can undo that.")
    chat.show(files.undone(chat.board, undoing.undo(chat.work, record)))


def _draft(chat: Chat, draft_id: int) -> Draft:
    """A file belongs to no board until it is imported."""
    return drafts.recall(chat.work, DRAFT, draft_id, chat.chat_id, None, chat.person)


def _read(chat: Chat, name: str, file_id: str) -> Contents:
    from bot.formats import packed, reading  # most runs of the bot never see a file

    chat.work.session.commit()  # no connection is held while the file comes and is read
    data, limits = chat.bot.download(file_id), planning.limits_of(chat.work.settings)
    if len(data) <= SMALL_FILE and not packed.is_zip(data):
        return reading.read([(name, data)], limits)
    return chat.bot.offload(reading.read, [(name, data)], limits)


def _options(chat: Chat, contents: Contents, choices: Choices) -> Options:
    named, member = contents.people, chat.granted_member
    if 0 < choices.speaker <= len(named):
        found = [named[choices.speaker - 1]]
    else:
        own = chat.person.name, chat.person.name.split()[0], member and member.key
        folded = {names.folded(name) for name in own if name}
        found = [name for name in named if names.folded(name) in folded]
    person = found[0] if len(found) == 1 else None
    criterion = None
    if member and choices.criterion_id:
        criterion = criteria.active(chat.work, member.board_id, choices.criterion_id).name
    return Options(member, True, person, criterion, bool(choices.only_present))


def _show(chat: Chat, draft: Draft, plan: planning.Plan, choices: Choices) -> None:
    obstacle = None
    try:
        plan.require_room(chat.work.settings)
    except OverLimit as limit:  # a part of the file may still fit
        obstacle = str(limit)
    board = chat.granted_board
    active = boards.criteria(chat.work.session, board.id) if board else []
    chat.show(files.preview(board, active, _board_name(draft), plan, choices, obstacle))


def _board_name(draft: Draft) -> str:
    stem = names.tidy(PurePosixPath(draft.content["name"]).stem.replace("_", " "))
    return names.shorten(stem[:1].upper() + stem[1:], 40) or "Imported"
