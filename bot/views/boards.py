"""Switching between boards, and running one."""

from collections.abc import Mapping, Sequence

from bot.views import text
from bot.views.screen import Button, Screen, button, danger, grid, last_page, more, pager
from storage.models import Board, Member

PAGE = 12


def _page(boards: Sequence[Board], page: int) -> tuple[int, list[tuple[str, Board]]]:
    page = min(page, last_page(len(boards), PAGE))
    shown = boards[page * PAGE :][:PAGE]
    return page, list(zip(text.fit_apart([board.name for board in shown]), shown, strict=True))


def switcher(boards: Sequence[Board], page: int, in_group: bool) -> Screen:
    current, others = boards[0], boards[1:]
    page, shown = _page(others, page)
    group_actions = [
        button("📎 Bring mine", "/attach", 0),
        button("✂️ Detach it", "detach", current.id),
    ]
    return Screen(
        f"The current board is {text.heading(current)}."
        + (" Tap another to switch." if others else " It is the only one here so far."),
        [
            *grid((button(label, "switch", board.id) for label, board in shown), 2),
            pager(page, len(others), PAGE, "boards", 0),
            group_actions if in_group else [],
            [button("✨ New board", "/new", 0), more(current.id)],
        ],
    )


def attachable(boards: Sequence[Board], links: Mapping[int, str], page: int) -> Screen:
    page, shown = _page(boards, page)
    return Screen(
        "Tap a board, then choose the group. Everyone there will be able to see and join it.",
        [
            *grid((Button(label, url=links[board.id]) for label, board in shown), 2),
            pager(page, len(boards), PAGE, "attachable", 0),
        ],
    )


def attach_in_private(link: str) -> Screen:
    return Screen(
        "Send <code>/attach</code> with your board's name, or choose it in private.",
        [[Button("🔒 Choose a board", url=link)]],
    )


def settings(
    board: Board, member: Member, members: Sequence[Member], note: str | None = None
) -> Screen:
    everyone = [each.person.name for each in members]
    admins = [each.person.name for each in members if each.is_admin]
    for_admins = [
        button("✏️ Rename", "rename_board", board.id),
        button("👥 Members", "members", board.id),
        button("🔄 Replace the link", "new_link", board.id),
        button("🗑 Delete the board", "delete", board.id),
    ]
    return Screen(
        text.lines(
            text.heading(board),
            note,
            f"{text.count(len(members), 'member')}: {text.listing(everyone, 12)}.",
            f"In charge: {text.listing(admins)}." if admins else None,
        ),
        [
            *grid(for_admins if member.is_admin else [], 2),
            [button("🚪 Leave", "leave", board.id), more(board.id)],
        ],
    )


def member_labels(members: Sequence[Member]) -> dict[int, str]:
    """Namesakes are numbered in the order that they joined."""
    labels: dict[int, str] = {}
    seen: dict[str, int] = {}
    for member in members:
        name = text.fit(member.person.name, 14)
        seen[name] = seen.get(name, 0) + 1
        labels[member.id] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return labels


def members(board: Board, everyone: Sequence[Member], page: int) -> Screen:
    page, labels = min(page, last_page(len(everyone), PAGE)), member_labels(everyone)
    buttons = [
        button(
            "⭐ " * each.is_admin + labels[each.id] + " (left)" * (not each.is_active),
            "member",
            board.id,
            each.id,
        )
        for each in everyone[page * PAGE :][:PAGE]
    ]
    return Screen(
        f"{text.heading(board)}\nTap a member to promote or remove them. ⭐ marks an admin.",
        [
            *grid(buttons, 2),
            pager(page, len(everyone), PAGE, "members", board.id),
            [button("‹ Back", "/board", board.id)],
        ],
    )


def member(board: Board, shown: Member, is_self: bool) -> Screen:
    def action(label: str, name: str, *args: int) -> list[Button]:
        return [button(label, name, board.id, shown.id, *args)]

    actions = [
        []
        if shown.is_admin or not shown.is_active
        else action("⭐ Make them an admin too", "promote"),
        action("👑 Hand the board over to them", "hand_over") if shown.is_active else [],
        action("Remove, and keep their answers", "remove", 1),
        action("Remove, and delete their answers", "remove", 0),
    ]
    at = shown.joined_at
    return Screen(
        f"{text.heading(board)}\n<b>{text.name(shown.person.name)}</b>{' (you)' * is_self}"
        f" joined on {at.day} {at:%B %Y}.",
        [*([] if is_self else actions), [button("‹ Back", "members", board.id)]],
    )


def confirm(board: Board, question: str, label: str, name: str, *args: int) -> Screen:
    """For a route whose last number says that they are sure."""
    yes = danger(label, name, board.id, *args, True)
    return Screen(
        f"{text.heading(board)}\n{question}", [[button("Cancel", "/board", board.id), yes]]
    )


def detached(board: Board) -> Screen:
    return farewell(
        f"{text.heading(board)} is no longer in this group. Its members keep it in private."
    )


def farewell(said: str) -> Screen:
    return Screen(said, [[button("🗂 Boards", "/boards", 0)]])
