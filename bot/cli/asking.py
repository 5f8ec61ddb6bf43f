"""tossup ask: rounds in the terminal. No transaction is open while it waits for a key."""

from collections.abc import Iterator
from contextlib import suppress

from rich.table import Table
from rich.text import Text

from bot import names
from bot.cli import keys
from bot.cli.showing import terminal
from bot.errors import Gone, Mistake
from bot.usecases import boards, claims, criteria, labels, rounds
from bot.usecases.answers import Pair, Response
from bot.usecases.payoffs import Payoff
from bot.usecases.rounds import Card
from bot.usecases.work import Services, Work
from bot.views import cards, text
from storage.models import Board, Member, Outcome, Question, Round

UNDO, QUIT = "u", "q"
KEYS = {str(key): Response(key) for key in range(1, 6)} | {
    "a": Response.FIRST_NOT_TRIED,
    "b": Response.LAST_NOT_TRIED,
    "s": Response.SKIP,
}


def ask(services: Services, name: str, person: str | None, criterion: str) -> None:
    with services.work() as work:
        board = boards.require_named(work, name)
        chosen = criteria.find(work, board.id, criterion) if criterion else None
        sitting = _Sitting(services, member_or_newcomer(work, board, person))
        step = rounds.start(work, sitting.member(work), chosen)
        sitting.console.print(f"{board.name} · answering as {sitting.name}", style="bold")
    with keys.pressed() as pressed, suppress(KeyboardInterrupt):
        sitting.run(step, pressed)
    sitting.console.print(f"\nSaved {text.count(sitting.answered, 'answer')}.")
    if sitting.answered and sitting.code:
        sitting.console.print(
            f"To make them yours in Telegram, send the bot: /start {sitting.code}"
        )


def member_or_newcomer(work: Work, board: Board, person: str | None) -> Member:
    """The member of that name, who joins if new. Without a name, the importer or the only one."""
    roll = labels.Roll(work, board.id)
    name = names.checked(person or labels.IMPORTER, work.settings.max_name_length)
    if member := roll.find(name):
        return member
    if person is None and len(roll.members) == 1:
        return roll.members[0]
    if person is None and roll.members:
        known = ", ".join(list(roll.labels.values())[:20])
        raise Mistake(f"Say who is answering with --as: one of {known}, or a new name.")
    return claims.placeholder(work, board, name, is_admin=False)


class _Sitting:
    def __init__(self, services: Services, member: Member) -> None:
        self.services, self.console = services, terminal()
        self.member_id, self.name = member.id, member.person.name
        self.code, self.answered = member.claim_code, 0

    def member(self, work: Work) -> Member:
        return work.get(Member, self.member_id)

    def run(self, step: rounds.Step, pressed: Iterator[str]) -> None:
        while True:
            if isinstance(step, Payoff):
                self._show_payoff(step)
                if step.ran_out:
                    return
                step = self._next_round(step)
                continue
            self._show_card(step)
            key = next((key for key in pressed if key in (*KEYS, UNDO, QUIT)), QUIT)
            if key == QUIT:
                return
            try:
                step = self._undo(step) if key == UNDO else self._respond(step, KEYS[key])
            except Gone as gone:  # archived or merged in chat meanwhile
                self.console.print(str(gone), style="yellow")
                with self.services.work() as work:
                    step = rounds.current(work, self.member(work), work.get(Round, step.round.id))

    def _respond(self, card: Card, response: Response) -> rounds.Step:
        with self.services.work() as work:
            member, question = self.member(work), work.get(Question, card.question.id)
            rounds.respond(work, member, question, response)
            work.commit()
            self.answered += response.weight is not None
            said = "Skipped" if response is Response.SKIP else cards.noted(card.pair, response)
            self.console.print(said, style="green")
            return rounds.current(work, member, rounds.round_of(work, question))

    def _undo(self, card: Card) -> rounds.Step:
        if card.undoable is None:
            self.console.print("There is nothing to undo.", style="yellow")
            return card
        with self.services.work() as work:
            member, question = self.member(work), work.get(Question, card.undoable.id)
            was_answer = question.outcome == Outcome.ANSWERED
            if rounds.undo(work, member, question):
                self.answered = max(self.answered - was_answer, 0)
                self.console.print("↩ Undone", style="green")
            return rounds.current(work, member, rounds.round_of(work, question))

    def _next_round(self, end: Payoff) -> rounds.Step:
        with self.services.work() as work:
            member, wanted = self.member(work), end.round.criterion_id
            chosen = criteria.active(work, member.board_id, wanted) if wanted else None
            return rounds.start(work, member, chosen)

    def _show_card(self, card: Card) -> None:
        label = text.criterion_label(card.pair.criterion)
        self.console.print(f"\n{label} · {card.position} of {card.round.length}", style="dim")
        self.console.print(criteria.wording(card.pair.criterion))
        self.console.print(_key_table(card.pair))

    def _show_payoff(self, end: Payoff) -> None:
        news = "All done: there is nothing more to ask for now." if end.ran_out else "Round done!"
        self.console.print(f"\n{news}", style="bold")
        if end.criterion and end.leaders:
            podium = ", ".join(f"{place}. {item.name}" for place, item in enumerate(end.leaders, 1))
            self.console.print(f"The group's favourites for {end.criterion.name}: {podium}")
        if end.climb:
            item, was, now = end.climb
            self.console.print(f"{item.name} climbed from place {was} to {now}.")


def _key_table(pair: Pair) -> Table:
    """Each item's keys are under its name, as 1 to 5 lie on a keyboard."""

    def row(*labels: str) -> Text:
        parts = [((label[0], "bold cyan"), label[1:] + "  ") for label in labels]
        return Text.assemble(*(part for both in parts for part in both))

    table = Table.grid(padding=(0, 2))
    table.add_row(Text(pair.first.name, "bold"), "or", Text(pair.last.name, "bold"))
    table.add_row(row("1 clearly", "2 a bit"), row("3 about the same"), row("4 a bit", "5 clearly"))
    table.add_row(row("a not tried"), row("s skip", "u undo", "q quit"), row("b not tried"))
    return table
