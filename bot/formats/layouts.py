"""The layouts of tables that can be imported. To read another, describe it here.

Headings are in lower case, with spaces for punctuation. Where several are given for one role, the
first that a table has is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from bot.formats.contents import QUALIFIERS


class Shape(Enum):
    ITEMS = auto()  # a row is an item, perhaps with the importer's rating
    VISITS = auto()  # a row is a person at an item; other columns of numbers are criteria
    COMPARISONS = auto()
    GRID = auto()  # a row is a person, and a column an item


def _any(headings: str) -> tuple[str, ...]:
    return tuple(heading.strip() for heading in headings.split(","))


def _each(**headings: str) -> dict[str, tuple[str, ...]]:
    return {role: _any(names) for role, names in headings.items()}


@dataclass(frozen=True)
class Layout:
    title: str
    shape: Shape
    roles: Mapping[str, tuple[str, ...]]
    needs: tuple[str, ...] = ("name",)  # roles
    signs: tuple[str, ...] = ()  # one of these headings gives the layout away
    # Attributes to keep, and nothing else is stored. None keeps all columns but the private.
    attributes: Mapping[str, tuple[str, ...]] | None = None
    scale: float | None = None
    zero_is_blank: bool = False  # in ratings and attributes
    id_prefix: str = ""  # keeps one service's 13 apart from another's
    link: str | None = None  # made from the id
    tried_by_file_name: Mapping[str, bool] = field(default_factory=dict)
    skips_nameless: bool = False  # dropped pins and deleted films
    first_wins: bool = False  # so a comparison needs no weight
    link_is_id: bool = False  # two branches of one name differ only in their links
    only: tuple[str, ...] | None = None  # the other headings that it may have, if not any


ATTRIBUTE_PREFIX = "attribute "  # makes any column an attribute, whatever its name
PRIVATE_WORDS = frozenset(
    _any(
        "note, notes, comment, comments, review, reviews, description, remark, remarks, memo,"
        "private, privatecomment, thoughts, notiz, notizen, kommentar, nota, notas, comentario,"
        "commentaire, commento, notitie, opmerking, заметка, комментарий"
    )
)
# Never criteria, though they may be numbers in a table of visits.
FACTS = frozenset([*QUALIFIERS, *_any("price, cost, pages, minutes, runtime, distance, players")])

YES = _any("yes, y, true, x, ✓, ✔, read, currently reading, did not finish, dnf, watched, played")
NO = _any("no, n, false, to read, want to read, not tried, not yet")
FIRST_WINS = _any("first, left, a, model a")
LAST_WINS = _any("last, second, right, b, model b")
TIES = _any("tie, draw, same, equal, about the same, tie bothbad")

_NAME = (
    "name, title, item, item name, film, movie, book, game, café, cafe, place, restaurant, album,"
    "song, media, names, items, titel, titre, título, titulo, titolo, nom, nombre, nome, naam,"
    "название"
)
_PERSON = "person, user, member, rater, who, friend, voter, judge, worker, consumer, user id"
_CRITERION = "criterion, metric, criteria"
_TIME = "time, date, timestamp, at, when, created at, date rated, datetime"
_ITEM = _each(
    name=_NAME,
    id="id, item id, key",
    link="link, url, uri, website",
    rating="rating, my rating, your rating, score, my score, stars, bewertung",
    scale="scale, out of",
    criterion=_CRITERION,
    archived="archived",
    tried="tried, seen, watched, visited, played, read",
    time=_TIME,
)
_CONTEXT = _each(person=_PERSON, criterion=_CRITERION, time=_TIME)
_WEIGHT = _each(weight="weight")

_LETTERBOXD = Layout(
    "Letterboxd films",
    Shape.ITEMS,
    _each(name="name, title", link="letterboxd uri, letterboxduri", rating="rating", time="date"),
    signs=_any("letterboxd uri, letterboxduri"),
    attributes=_each(year="year"),
    scale=5,
    zero_is_blank=True,
    tried_by_file_name={"watchlist": False, "watched": True},
    skips_nameless=True,
)

ITEM_TABLE = Layout("a list of items", Shape.ITEMS, _ITEM)
# The first that fits is used.
LAYOUTS = (
    Layout(
        "a Letterboxd list",
        Shape.ITEMS,
        _each(name="name", link="url", position="position", year="year", private="description"),
        needs=("name", "link", "position", "year", "private"),
        only=(),
        attributes=_each(year="year"),
    ),
    replace(  # its links lead to the diary's entries and reviews, not to the films
        _LETTERBOXD,
        title="a Letterboxd diary",
        roles=_each(name="name", rating="rating", time="watched date, date", rewatch="rewatch"),
        signs=("rewatch",),
        tried_by_file_name={"": True},
    ),
    _LETTERBOXD,
    Layout(
        "a Goodreads library",
        Shape.ITEMS,
        _each(name="title", id="book id", rating="my rating", tried="exclusive shelf")
        | _each(time="date read"),
        signs=_any("exclusive shelf, author l f, bookshelves"),
        attributes=_each(
            author="author",
            pages="number of pages",
            year="original publication year, year published",
        ),
        scale=5,
        zero_is_blank=True,
        id_prefix="goodreads-",
        link="https://www.goodreads.com/book/show/{}",
    ),
    Layout(
        "a BoardGameGeek collection",
        Shape.ITEMS,
        _each(name="objectname", id="objectid", rating="rating", plays="numplays"),
        signs=("objectname",),
        attributes={
            "year": ("yearpublished",),
            "min players": ("minplayers",),
            "max players": ("maxplayers",),
            "minutes": ("playingtime",),
            "complexity": ("avgweight",),
            "average rating": ("average",),
        },
        scale=10,
        zero_is_blank=True,
        id_prefix="bgg-",
        link="https://boardgamegeek.com/boardgame/{}",
    ),
    Layout(
        "Google Maps places",
        Shape.ITEMS,
        _each(
            name="location name, title, location business name, name",
            link="google maps url",
            rating="five star rating published, star rating",
            time="date, published",
        ),
        signs=_any("location name, location business name, location address"),
        needs=("name", "link"),
        attributes=_each(address="location address"),
        scale=5,
        zero_is_blank=True,
        skips_nameless=True,
    ),
    Layout(
        "a resorter ranking",
        Shape.ITEMS,
        _each(name="media, item", rating="quantile, quantiles, estimate, rank"),
        needs=("name", "rating"),
        signs=_any("quantile, quantiles, uncertainty"),
        attributes={},
    ),
    Layout(
        "a Tossup ranking",  # scores are results, and must not come back as ratings
        Shape.ITEMS,
        _each(name="name", id="id", low="low", high="high", rank="rank", criterion="criterion"),
        needs=("name", "low", "high", "rank"),
        attributes={},
    ),
    Layout(
        "comparisons",
        Shape.COMPARISONS,
        _each(
            first="first, left, a, item a, model a, item 1, item1",
            last="last, second, right, b, item b, model b, item 2, item2",
            first_id="first id",
            last_id="last id",
            winner="winner, choice, preferred",
        )
        | _WEIGHT
        | _CONTEXT,
        needs=("first", "last"),
        attributes={},
    ),
    Layout(
        "wins and losses",
        Shape.COMPARISONS,
        _each(first="winner, winner text, better", last="loser, loser text, worse", tie="tie, draw")
        | _WEIGHT
        | _CONTEXT,
        needs=("first", "last"),
        attributes={},
        first_wins=True,
    ),
    Layout(
        "ratings and visits",
        Shape.VISITS,
        _ITEM | _each(person=_PERSON, id="item id", row="id"),
        needs=("name", "person"),
    ),
    Layout(
        "a Google Maps list",
        Shape.ITEMS,
        _each(name="title, titel, titre, título, titolo", link="url, item content url")
        | _each(private="note, notiz, nota, notitie"),
        needs=("name", "link", "private"),
        only=_any("tags, comment, kommentar, commentaire, comentario, commento, etiquetas"),
        attributes={},
        skips_nameless=True,
        link_is_id=True,
    ),
    ITEM_TABLE,
    Layout("ratings by person", Shape.GRID, _each(person=_PERSON, time=_TIME), needs=("person",)),
)

# What to take from a zip that has them all, in order: a film seen outweighs the watchlist.
ZIP_LAYOUTS = (("watchlist.csv", "watched.csv", "ratings.csv"),)
