"""Telegram's HTML, and the commands and links that it finds in plain text."""

import re
from dataclasses import dataclass, field

from bot.standin.calls import Json, Refusal, bad_request

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_RAW_BYTES = 32768
MAX_FORMATTING = 100

STYLES = {
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "u": "underline",
    "ins": "underline",
    "s": "strikethrough",
    "strike": "strikethrough",
    "del": "strikethrough",
    "span": "spoiler",
    "tg-spoiler": "spoiler",
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-time": "date_time",
}
NAMED_CHARACTERS = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}

_CHARACTER = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#(\d{1,7})|#x([0-9a-fA-F]{1,6}));?")
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>])*)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
LINK = re.compile(r"(?:https?://[^\s/]+\.[^\s/]+|tg://\w+)\S*")
_FOUND = re.compile(
    r"(?P<url>\b(?:https?://|t\.me/)[^\s<>]*[^\s<>.,:;!?)])"
    r"|(?P<bot_command>(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>]))"
    r"|(?P<mention>(?<!\w)@[A-Za-z0-9_]{4,32}(?!\w))"
)


@dataclass(frozen=True, slots=True)
class Span:
    """An entity, measured in code points."""

    kind: str
    start: int
    end: int
    details: Json = field(default_factory=dict)


def read(source: str, parse_mode: str | None = None) -> tuple[str, list[Json]]:
    """The text that people see, and its entities as the Bot API gives them."""
    if len(source.encode()) > MAX_RAW_BYTES:
        raise bad_request("text is too long")
    if parse_mode and parse_mode.lower() != "html":
        raise bad_request("unsupported parse_mode")
    text, spans = _parse_html(source) if parse_mode else (source, [])
    spans = spans[:MAX_FORMATTING]
    literal = [span for span in spans if span.kind in ("code", "pre", "text_link")]
    for found in _FOUND.finditer(text):
        if not any(span.start < found.end() and found.start() < span.end for span in literal):
            spans.append(Span(str(found.lastgroup), *found.span()))
    trimmed, margin = text.strip(), len(text) - len(text.lstrip())
    entities = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        start, end = max(span.start - margin, 0), max(span.end - margin, 0)
        if length := _utf16_length(trimmed[start:end]):
            offset = _utf16_length(trimmed[:start])
            entities.append({"type": span.kind, "offset": offset, "length": length, **span.details})
    return trimmed, entities


def split_paste(text: str) -> list[str]:
    """Cut a long text as the apps do: at the last line break or space that fits."""
    parts = []
    while len(text) > MAX_TEXT:
        breaks = (text.rfind(gap, MAX_TEXT // 2, MAX_TEXT + 1) for gap in "\n ")
        cut = next((at for at in breaks if at > 0), MAX_TEXT)
        parts.append(text[:cut])
        text = text[cut:].lstrip()
    return [part for part in (*parts, text) if part.strip()]


def _parse_html(source: str) -> tuple[str, list[Span]]:
    def refusal(problem: str, tag: re.Match[str], detail: str = "") -> Refusal:
        offset = len(source[: tag.start()].encode())
        return bad_request(f"can't parse entities: {problem} at byte offset {offset}{detail}")

    text, position = "", 0
    spans: list[Span] = []
    opened: list[tuple[str, dict[str, str], int]] = []
    for tag in _TAG.finditer(source):
        text += _unescape(source[position : tag.start()])
        position = tag.end()
        closing, name, complete = tag[1], tag[2].lower(), tag[4]
        if not closing:
            attributes = {
                key: _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])
            }
            if not complete and not tag[3]:
                raise refusal("Unclosed start tag", tag)
            if name not in STYLES:
                raise refusal(f'Unsupported start tag "{name}"', tag)
            if name == "span" and attributes.get("class") != "tg-spoiler":
                raise refusal('Tag "span" must have class "tg-spoiler"', tag)
            opened.append((name, attributes, len(text)))
            continue
        if not opened:
            raise refusal("Unexpected end tag", tag)
        if not complete:
            raise refusal("Unclosed end tag", tag)
        expected, attributes, start = opened.pop()
        if name and name != expected:
            detail = f', expected "</{expected}>", found "</{name}>"'
            raise refusal("Unmatched end tag", tag, detail)
        if span := _span(STYLES[expected], attributes, start, len(text)):
            spans.append(span)
    if opened:
        problem = f'Can\'t find end tag corresponding to start tag "{opened[-1][0]}"'
        raise bad_request(f"can't parse entities: {problem}")
    return text + _unescape(source[position:]), spans


def _span(kind: str, attributes: dict[str, str], start: int, end: int) -> Span | None:
    if kind == "text_link":
        url = attributes.get("href", "")
        # Telegram keeps the words of a link that leads nowhere, and drops the link.
        return Span(kind, start, end, {"url": url}) if LINK.fullmatch(url) else None
    if kind == "date_time":
        unix = attributes.get("unix", "")
        return Span(kind, start, end, {"unix_time": int(unix)}) if unix.isdecimal() else None
    if kind == "blockquote" and "expandable" in attributes:
        kind = "expandable_blockquote"
    return Span(kind, start, end)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[1]:
            return NAMED_CHARACTERS[match[1]]
        code = int(match[2]) if match[2] else int(match[3], 16)
        return chr(code) if 0 < code < 0x10FFFF and not 0xD800 <= code < 0xE000 else match[0]

    return _CHARACTER.sub(character, text)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
