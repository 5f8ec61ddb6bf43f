"""tossup export."""

from bot.formats import writing
from bot.usecases import boards
from bot.usecases.exports.tables import Tables
from bot.usecases.work import Services


def export(services: Services, name: str, format: str, table: str | None) -> bytes:
    with services.work() as work:
        board = boards.require_named(work, name)
        work.hold_still()
        if format == "json":
            from bot.usecases.exports.dumping import dump

            return dump(work, board).model_dump_json().encode() + b"\n"
        tables = Tables(work, board)
        if format == "jsonl":
            return writing.as_json_lines(tables.notebook_answers())
        if format == "yaml":
            return writing.as_yaml(tables.items())
        # The ranking comes last: asking for it ends the reading of one still moment.
        wanted = [table] if table else sorted(writing.TABLES, key=lambda each: each == "ranking")
        records = {each: getattr(tables, each)() for each in wanted}
        if table:
            return writing.as_csv(records[table])
        return writing.as_stacked_csv({each: records[each] for each in writing.TABLES})
