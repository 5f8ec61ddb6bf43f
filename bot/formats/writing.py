"""Records as CSV, JSON lines and YAML."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import yaml

from bot.formats.attributes import is_marked, is_private
from bot.formats.contents import written
from bot.formats.delimited import guarded
from bot.formats.tables import has_role, word

SECTION = "table"  # the column that says which of these a row belongs to
TABLES = ("items", "ranking", "answers", "ratings", "tried")

Record = Mapping[str, Any]


def attribute_heading(name: str) -> str:
    """A heading under which an attribute will be read back as one."""
    is_misleading = has_role(name) or is_private(name) or is_marked(name) or word(name) == SECTION
    return f"attribute: {name}" if is_misleading else name


def as_csv(records: Sequence[Record], heads: Sequence[str] = ()) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    heads = list(dict.fromkeys([*heads, *(key for record in records for key in record)]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(guarded, heads))
    writer.writerows([_cell(record.get(head)) for head in heads] for record in records)
    return text.getvalue().encode("utf-8-sig")


def as_stacked_csv(tables: Mapping[str, Sequence[Record]]) -> bytes:
    stacked = [{SECTION: name, **record} for name, records in tables.items() for record in records]
    return as_csv(stacked, [SECTION])


def as_json_lines(records: Sequence[Record]) -> bytes:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def as_yaml(records: Sequence[Record]) -> bytes:
    present = [{k: value for k, value in record.items() if value is not None} for record in records]
    return yaml.safe_dump(present, sort_keys=False, allow_unicode=True).encode()


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else written(value)
