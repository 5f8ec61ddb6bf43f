"""First contact, joining, and finding one's way."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from bot.chat.routes import Help, Section
from bot.usecases import people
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
MAIN_COMMANDS = ("new", "add", "invite", "ask", "top")
PRIVATE_MENU = [
    ("ask", "Answer a round of questions"),
    ("top", "See the group's ranking"),
    ("recommend", "Find what to try next"),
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
    ("pick", "Choose for whoever is in"),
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
    return Screen(f"👋 {PITCH}\n\n{people.ASK_FOR_INVITE}")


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
    share = urlencode({"url": link, "text": f"Help us rank {board.name}!"}, quote_via=quote)
    return Screen(
        f"{text.heading(board)}\nAnyone who has this link can join:\n{link}",
        [
            [Button("💌 Send it to a friend", url=f"https://t.me/share/url?{share}")],
            [Button("👥 Add to a group chat", url=group_link)] if group_link else [],
        ],
    )


def invite_in_group(board: Board) -> Screen:
    return Screen(
        f"{text.heading(board)}\nEveryone here can join with a tap. For a link that works outside"
        " this group, send me <code>/invite</code> in private.",
        [[private_round(board)]],
    )


def _usage(name: str, about: Help, suffix: str) -> str:
    return " ".join(filter(None, [f"/{name}{suffix}", text.escape(about.usage), "–", about.about]))


def _tabs(board_id: int, shown: Section | None) -> list[list[Button]]:
    tabs = [
        button(f"{section.value} ›", "menu" if board_id else "help", board_id, position)
        for position, section in enumerate(Section)
        if section is not shown
    ]
    return grid(tabs, 3)


def manual(commands: Mapping[str, Help], suffix: str, is_stranger: bool) -> Screen:
    """`suffix` is @botname in a group, where a bare command may not reach the bot."""
    main = [_usage(name, commands[name], suffix) for name in MAIN_COMMANDS]
    rest = [
        f"<b>{section.value}:</b> {' '.join(listed)}"
        for section in Section
        if (
            listed := [
                f"/{name}{suffix}"
                for name, each in commands.items()
                if each.section is section and name not in MAIN_COMMANDS
            ]
        )
    ]
    paragraphs = [
        PITCH,
        text.lines(*main),
        text.lines(*rest),
        *[people.ASK_FOR_INVITE] * is_stranger,
    ]
    return Screen("\n\n".join(paragraphs), _tabs(0, None))


def menu(
    board: Board | None, commands: Mapping[str, Help], section: Section, suffix: str
) -> Screen:
    board_id = board.id if board else 0
    shown = {name: each for name, each in commands.items() if each.section is section}
    buttons = [
        button(each.label, f"/{name}", board_id) for name, each in shown.items() if each.label
    ]
    return Screen(
        text.lines(
            text.heading(board, section.value) if board else f"<b>{section.value}</b>",
            *(_usage(name, each, suffix) for name, each in shown.items()),
        ),
        [*grid(buttons, 2), *_tabs(board_id, section)],
    )
