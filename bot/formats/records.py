"""JSON, JSON lines and YAML, each read as a table with a row for each record."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from bot.formats.contents import BadFile, Limits, quoted
from bot.formats.numbers import Exact
from bot.formats.tables import Row, Table, word

DEEPEST = 8
_YAML_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Record(dict[str, Any]):
    """A YAML mapping that knows its line."""

    line = 0


def from_json(text: str, file: str, limits: Limits) -> Table:
    """One document, or a record a line, whatever the file's name says."""
    documents = list(_json_documents(text, file, limits))
    if len(documents) == 1 and (records := _records_in(documents[0][1])) is not None:
        return _table(enumerate(records, 1), file, "record", limits)
    return _table(documents, file, "line", limits)


def from_yaml(text: str, file: str, limits: Limits) -> Table:
    """Every value is read as text, so that `no` and `007` stay as typed."""
    try:
        documents = _yaml_documents(text, file, limits)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        raise BadFile(
            f"{file}, line {mark.line + 1}" if mark else file,
            f"this is not valid YAML ({problem or 'it has a control character'}). Indent with"
            " spaces, and put quotes around a name with a colon or other marks.",
        ) from None
    records: list[Any] = []
    for document in filter(None, documents):
        inner = _records_in(document)
        records += [document] if inner is None else inner
    if all(isinstance(record, _Record) for record in records):
        return _table(((record.line, record) for record in records), file, "line", limits)
    return _table(enumerate(records, 1), file, "record", limits)


def _json_documents(text: str, file: str, limits: Limits) -> Iterator[tuple[int, Any]]:
    limits.check_table(file, text.count("{") + text.count("["), text.count(","))
    decoder = json.JSONDecoder(
        parse_float=Exact, parse_int=Exact, parse_constant=str, object_pairs_hook=_unrepeated
    )
    start, line, end, count = 0, 1, 0, 0
    while True:
        while end < len(text) and (text[end].isspace() or text[end] == ","):
            end += 1
        if end == len(text):
            return
        line, start, count = line + text.count("\n", start, end), end, count + 1
        limits.check_table(file, count)
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A record cut short is only noticed on the next line.
            at = line if count > 1 else error.lineno
            raise BadFile(f"{file}, line {at}", f"this is not valid JSON ({error.msg}).") from None
        except KeyError as error:
            raise BadFile(f"{file}, line {line}", _twice(error.args[0])) from None
        except RecursionError:
            raise BadFile(f"{file}, line {line}", "this is nested too deeply.") from None
        yield line, document


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise KeyError(key)
        record[key] = value
    return record


def _twice(key: str) -> str:
    return f"{quoted(key)} is given twice in one record."


def _yaml_documents(text: str, file: str, limits: Limits) -> list[Any]:
    """Built from the parser's events, so that a bomb is met before anything has grown."""
    limits.check_table(file, text.count("\n"), text.count(","))
    open_nodes: list[tuple[int, list[Any]]] = [(0, [])]
    for event in yaml.parse(text, _YAML_PARSER):
        line = event.start_mark.line + 1 if event.start_mark else 0
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("~", "null")
            open_nodes[-1][1].append("" if is_null else event.value)
        elif isinstance(event, yaml.AliasEvent):
            raise BadFile(f"{file}, line {line}", "YAML aliases are not read. Write the value out.")
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > DEEPEST:
                raise BadFile(f"{file}, line {line}", "this is nested too deeply.")
            open_nodes.append((line, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            line, parts = open_nodes.pop()
            is_list = isinstance(event, yaml.SequenceEndEvent)
            open_nodes[-1][1].append(parts if is_list else _mapping(parts, file, line))
    return open_nodes[0][1]


def _mapping(parts: list[Any], file: str, line: int) -> _Record:
    try:
        record = _Record(_unrepeated(list(zip(map(str, parts[::2]), parts[1::2], strict=True))))
    except KeyError as error:
        raise BadFile(f"{file}, line {line}", _twice(error.args[0])) from None
    record.line = line
    return record


def _records_in(document: Any) -> list[Any] | None:
    """The records that a document holds, or None if it is one itself."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return None
    if isinstance(features := document.get("features"), list):  # GeoJSON
        return [f.get("properties") if isinstance(f, dict) else f for f in features]
    if document and all(isinstance(value, dict) for value in document.values()):
        return [{"id": key, "name": key} | value for key, value in document.items()]
    lists = [value for value in document.values() if isinstance(value, list)]
    holds_records = len(lists) == 1 and any(isinstance(part, dict) for part in lists[0])
    return lists[0] if holds_records or len(lists) == len(document) == 1 else None


def _table(records: Iterable[tuple[int, Any]], file: str, unit: str, limits: Limits) -> Table:
    heads: list[str] = []
    by_word: dict[str, int] = {}
    by_key: dict[str, int] = {}
    rows: list[Row] = []
    for number, record in records:
        if isinstance(record, str) and unit == "record":
            record = {"name": record}
        if not isinstance(record, dict):
            raise BadFile(
                f"{file}, {unit} {number}",
                "this should be a record with named fields, such as “name”, or a list of them.",
            )
        cells = [""] * len(heads)
        for key, cell in _fields(record, "", 0):
            if key not in by_key:
                by_key[key] = by_word.setdefault(word(key), len(heads))
                if by_key[key] == len(heads):
                    heads.append(key)
                    cells.append("")
            cells[by_key[key]] = cell
        rows.append(Row(number, cells))
        limits.check_table(file, len(rows), len(rows) * len(heads))
    return Table(file, unit, [row for row in rows if any(row.cells)], heads, decimal_mark=".")


def _fields(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            inner = "attribute" if key == "attributes" else key[:60]
            if depth < DEEPEST:
                yield from _fields(value, f"{prefix}{inner} ", depth + 1)
        elif isinstance(value, list):
            yield prefix + key, ", ".join(part for part in value if isinstance(part, str))
        elif isinstance(value, bool):
            yield prefix + key, "yes" if value else "no"
        else:
            yield prefix + key, value if isinstance(value, Exact) else (value or "").strip()
