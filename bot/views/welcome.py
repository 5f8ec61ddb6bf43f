"""First contact, joining, and finding one's way."""

from collections.abc import Sequence

from bot.chat.routes import Help, Section
from bot.usecases.templates import TEMPLATES
from bot.views import text
from bot.views.screen import Button, Screen, button, grid, more
from storage.models import Board, Person

PITCH = "Rank anything with your friends, one “this or that?” at a time."
PRIVACY = (
    "Your answers are never shown as yours, but a small group's ranking reveals a lot,"
    " and whoever runs this bot sees everything."
)
_INTRODUCTION = (
    "You're in! I'll show you two at a time, and you tap the one you prefer."
    f" I may send one question a day; /remind changes that.\n\n<i>{PRIVACY}</i>"
)
PRIVATE_MENU = [
    ("ask", "Answer a round of questions"),
    ("top", "See the group's ranking"),
    ("mytop", "See your own ranking"),
    ("add", "Add items"),
    ("invite", "Invite friends"),
    ("boards", "Switch or start a board"),
    ("remind", "Choose when I ask"),
    ("help", "Everything else"),
]
GROUP_MENU = [
    ("ask", "Ask everyone a question"),
    ("top", "See the ranking"),
    ("chart", "See it as a picture"),
    ("vs", "Compare two items"),
    ("add", "Add items"),
    ("boards", "Switch or start a board"),
    ("remind", "Schedule a question or digest"),
    ("help", "Everything else"),
]
JOINED_BY_TAP = f"You're in. {PRIVACY}"


def _templates() -> list[list[Button]]:
    choices = [
        button(f"{each.symbol} {each.name}", "template", 0, position)
        for position, each in enumerate(TEMPLATES)
    ]
    return [*grid(choices, 2), [button("✏️ Something else", "name_board", 0)]]


def newcomer() -> Screen:
    return Screen(f"👋 {PITCH}\n\n<b>What shall we rank?</b>", _templates())


def new_board() -> Screen:
    return Screen("<b>What shall we rank?</b>", _templates())


def ask_for_board_name() -> Screen:
    return Screen("What are you ranking? Send a name for the board, such as Pubs or Hikes.")


def stranger() -> Screen:
    return Screen(f"👋 {PITCH}\n\nThis bot is for a circle of friends. Ask one for an invite link.")


def group_without_board(username: str) -> Screen:
    return Screen(
        f"👋 {PITCH}\n\nThis group has no board yet. Start one below or with"
        f" /new@{username}, or bring one of yours.",
        [*_templates(), [button("📎 Bring one of my boards", "/attach", 0)]],
    )


def _next_steps(board: Board) -> list[list[Button]]:
    return [
        [button("▶️ Answer questions", "/ask", board.id)],
        [button("🏆 Ranking", "/top", board.id), more(board.id)],
    ]


def home(board: Board, note: str = "Ready when you are.") -> Screen:
    return Screen(f"{text.heading(board)}\n{note}", _next_steps(board))


def joined(board: Board) -> Screen:
    return home(board, _INTRODUCTION)


def first_private_visit(board: Board) -> Screen:
    return Screen(f"{text.heading(board)}\n{_INTRODUCTION}")


def joined_in_group(person: Person) -> Screen:
    return Screen(f"{text.name(person.name)} is in. <i>{PRIVACY}</i>")


def group_home(board: Board) -> Screen:
    return Screen(
        f"{text.heading(board)}\nThis group's board. Answer here together, or in private rounds"
        f" at your own pace.\n\n<i>{PRIVACY}</i>",
        [
            [button("▶️ Ask us", "/ask", board.id), private_round(board)],
            [button("🏆 Ranking", "/top", board.id), more(board.id)],
        ],
    )


def private_round(board: Board) -> Button:
    return button("🔒 Private round", "in_private", board.id)


def invite(board: Board, link: str, group_link: str | None) -> Screen:
    return Screen(
        f"{text.heading(board)}\nForward this to your friends. Anyone who has it can join:\n{link}",
        [[Button("👥 Add to a group chat", url=group_link)]] if group_link else [],
    )


def invite_in_group(board: Board) -> Screen:
    return Screen(
        f"{text.heading(board)}\nEveryone here can join with a tap. For a link that works outside"
        " this group, send me <code>/invite</code> in private.",
        [[private_round(board)]],
    )


def manual(commands: Sequence[tuple[str, Help]], suffix: str) -> Screen:
    """`suffix` is @botname in a group, where a bare command may not reach the bot."""
    parts = [PITCH]
    for section in Section:
        rows = [
            f"/{name}{suffix}{' ' + text.escape(each.usage) if each.usage else ''} – {each.about}"
            for name, each in commands
            if each.section is section
        ]
        parts += [text.lines(f"<b>{section.value}</b>", *rows)] if rows else []
    return Screen("\n\n".join(parts), [[button("☰ The same, as buttons", "menu", 0)]])


def menu(board: Board, commands: Sequence[tuple[str, Help]]) -> Screen:
    ordered = [
        button(each.label, f"/{name}", board.id)
        for section in Section
        for name, each in commands
        if each.section is section and each.label
    ]
    return Screen(f"{text.heading(board)}\nWhat would you like to do?", grid(ordered, 3))
