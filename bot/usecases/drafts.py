"""What a conversation has to remember between two updates."""

from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam, delete, select

from bot.errors import Gone
from bot.usecases.work import Work
from storage.models import Draft, Person, Prompt

PROMPT_LIFE = timedelta(hours=1)
DRAFT_LIFE = timedelta(days=90)

_PROMPT = select(Prompt).where(
    Prompt.person_id == bindparam("person"), Prompt.chat_id == bindparam("chat")
)


def keep(
    work: Work,
    kind: str,
    content: dict[str, Any],
    chat_id: int,
    board_id: int | None,
    person: Person | None,
) -> int:
    """Store what a button needs. With a person, only they can use it."""
    draft = Draft(
        kind=kind,
        content=content,
        chat_id=chat_id,
        board_id=board_id,
        person_id=person.id if person else None,
        created_at=work.now,
    )
    return work.add(draft).id


def recall(
    work: Work, kind: str, draft_id: int, chat_id: int, board_id: int | None, person: Person | None
) -> Draft:
    draft = work.session.get(Draft, draft_id)
    if draft is None or (draft.kind, draft.chat_id, draft.board_id) != (kind, chat_id, board_id):
        raise Gone("That button has been used, or is too old. Nothing was changed.")
    if draft.person_id and not (person and draft.person_id == person.id):
        raise Gone("That button is for someone else.")
    return draft


def expect(
    work: Work, person: Person, chat_id: int, action: str, text: str, life: timedelta = PROMPT_LIFE
) -> None:
    """Take this person's next text in this chat for `action`."""
    stop_expecting(work, person, chat_id)
    work.session.add(
        Prompt(
            person_id=person.id,
            chat_id=chat_id,
            action=action,
            text=text,
            expires_at=work.now + life,
        )
    )


def expected(work: Work, person: Person, chat_id: int) -> Prompt | None:
    return work.session.scalar(_PROMPT, {"person": person.id, "chat": chat_id})


def stop_expecting(work: Work, person: Person, chat_id: int) -> None:
    if prompt := expected(work, person, chat_id):
        work.session.delete(prompt)
        work.session.flush()


def prune(work: Work) -> None:
    work.session.execute(delete(Draft).where(Draft.created_at < work.now - DRAFT_LIFE))
    work.session.execute(delete(Prompt).where(Prompt.expires_at < work.now - DRAFT_LIFE))
