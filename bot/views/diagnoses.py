"""/diagnose: a plain verdict, with the figures and pictures behind buttons."""

from collections.abc import Sequence

from bot.charts import Drawing
from bot.usecases.answers import Given
from bot.usecases.diagnoses import Diagnosis
from bot.views import cards, fit_words, text
from bot.views.screen import Button, Screen, button, grid, more
from ranking.refit import Diagnostics
from storage.models import Board

CAPTIONS = {
    "traces": "What each chain of the sampler tried for the model's main settings.",
    "energy": "If the changes are much narrower than the energy, the sampler explores poorly.",
    "answers": "Does the model predict each answer as often as it is given?"
    " Imports that put the winner first make the two sides uneven, which does no harm.",
}


def verdict(board: Board, diagnosis: Diagnosis, in_private: bool) -> Screen:
    diagnostics = diagnosis.diagnostics
    if diagnostics is None or diagnosis.at is None:
        body = "I haven't tuned my model to this board yet, so it uses the usual settings."
        return Screen(text.lines(text.heading(board), body, *_news(diagnosis)), [[more(board.id)]])
    return Screen(
        text.lines(
            text.heading(board),
            f"<b>{fit_words.verdict(diagnostics)}</b>\n",
            f"Last tuned on {diagnosis.at.day} {diagnosis.at:%B %Y, %H:%M} UTC.",
            fit_words.left_out(diagnostics.board, diagnostics.used)
            if diagnosis.may_count
            else None,
            *_news(diagnosis),
        ),
        grid(
            [
                button("🔢 Figures", "fit_figures", board.id),
                *[button("🤔 My surprises", "surprises", board.id)] * in_private,
                more(board.id),
            ],
            2,
        ),
    )


def _news(diagnosis: Diagnosis) -> list[str]:
    lines = []
    if diagnosis.problem:
        lines.append(f"⚠️ The latest refit was not used: {text.escape(diagnosis.problem)}.")
    if not diagnosis.is_scheduled:
        lines.append("Scheduled refits are turned off on this bot.")
    elif diagnosis.has_changed:
        lines.append("New answers count at once; I retune a little after they stop.")
    return lines


def figures(board: Board, diagnostics: Diagnostics, may_count: bool) -> Screen:
    check = fit_words.tallies(diagnostics)
    return Screen(
        text.lines(
            text.heading(board),
            "<b>Did the sampler converge?</b>",
            *fit_words.figures(diagnostics),
            *fit_words.effort(diagnostics),
            "\n<b>Does it predict the five answers?</b>",
            *(check if may_count else ["I can show the counts once three people have answered."]),
        ),
        [_picture_buttons(board, pictures_on_offer(may_count)), [_back(board)]],
    )


def pictures_on_offer(may_count: bool) -> list[str]:
    """Buttons carry a position in this list."""
    return ["traces", "energy", *["answers"] * may_count]


def picture(
    board: Board, diagnostics: Diagnostics, name: str, on_offer: list[str]
) -> tuple[Drawing, Screen]:
    caption = Screen(
        f"{text.heading(board)}\n{CAPTIONS[name]}",
        [_picture_buttons(board, on_offer, but=name), [_back(board)]],
    )
    return fit_words.pictures(board.name, diagnostics)[name], caption


def surprises(board: Board, answers: Sequence[tuple[Given, float]]) -> Screen:
    if not answers:
        body = "None of your answers stands out from the rest."
        return Screen(f"{text.heading(board)}\n{body}", [[_back(board)]])
    numbered = list(enumerate(answers, start=1))
    rows = [
        f"{number}. {cards.verdict(given.pair, given.answer.weight or 0, text.name)}"
        f" · <i>{text.name(given.pair.criterion.name, 30)}</i> · {text.percent(chance)} likely"
        for number, (given, chance) in numbered
    ]
    return Screen(
        text.lines(
            text.heading(board),
            "These answers of yours surprised me most. If one was a slip, tap its number.\n",
            *rows,
        ),
        [
            [
                button(f"✏️ {n}", "review", board.id, given.answer.id, 0)
                for n, (given, _) in numbered
            ],
            [_back(board)],
        ],
    )


def _picture_buttons(board: Board, on_offer: list[str], but: str = "") -> list[Button]:
    return [
        button(f"📊 {name.capitalize()}", "fit_picture", board.id, position)
        for position, name in enumerate(on_offer)
        if name != but
    ]


def _back(board: Board) -> Button:
    return button("‹ Verdict", "/diagnose", board.id)
