import pickle
from datetime import UTC, datetime

import pytest

from bot.formats import reading
from bot.formats.contents import Kind, Limits
from bot.formats.lists import parse_list
from tests.formats.samples import (
    SAMPLES,
    answers,
    attribute,
    names,
    notes,
    ratings,
    read,
    said,
    sample,
    tried,
    workbook,
    zipped,
)

FILMS = "Date,Name,Year,Letterboxd URI\n"


def test_a_google_list_gives_names_and_links_without_its_title():
    places = sample("saved_places.csv")
    assert names(places) == ["Kettle & Crumb", "Café Ørsted", "月光茶館"]
    assert places.entries[1].link == "https://example.org/maps/2"


def test_two_branches_in_a_google_list_stay_two_places():
    places = read("Titel,Notiz,URL\nMill,,https://example.org/1\nMill,,https://example.org/2\n")
    assert names(places) == ["Mill", "Mill"]


def test_google_reviews_give_ratings_and_pass_over_dropped_pins():
    places = sample("Reviews.json")
    assert ratings(places) == [("Kettle", 4, 5)]
    assert attribute(places, "address") == ["1 Quay"]
    assert "record 2: no name" in notes(places)


def test_the_older_google_layout_is_read_too():
    places = read(
        '{"features": [{"properties": {"Google Maps URL": "http://example.org/?cid=1",'
        '"Title": "Mill", "Location": {"Address": "2 Quay", "Business Name": "Mill"}}}]}',
        "Saved Places.json",
    )
    assert (names(places), attribute(places, "address")) == (["Mill"], ["2 Quay"])


def test_letterboxd_ratings_are_dated_and_out_of_five():
    films = sample("ratings.csv")
    assert attribute(films, "year") == [1984, 2021, 2017, 2019]
    assert ratings(films) == [
        ("Dune", 2.5, 5),
        ("Dune", 4.5, 5),
        ("I, Tonya", 4, 5),
        ("1917", 3.5, 5),
    ]
    assert films.statements[0].at == datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("file", "marks"),
    [("watched.csv", [("Heat", True)]), ("watchlist (1).csv", [("Heat", False)]), ("x.csv", [])],
)
def test_only_its_name_tells_a_letterboxd_watchlist_from_films_seen(file, marks):
    assert tried(read(FILMS + "2026-01-01,Heat,1995,https://example.org/h", file)) == marks


def test_a_letterboxd_list_is_not_mistaken_for_the_table_that_describes_it():
    films = read(
        "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n"
        '2026-01-01,Best,,https://example.org/l,"Mine,\n\nall mine"\n\n'
        "Position,Name,Year,URL,Description\n1,Heat,1995,https://example.org/h,\n"
    )
    assert [(e.name, e.attributes) for e in films.entries] == [("Heat", {"year": 1995})]


def test_a_diary_gives_no_links_since_they_lead_to_reviews():
    films = read(
        "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
        "2026-01-02,Heat,1995,https://example.org/entry/1,4,,,2026-01-01\n"
        "2026-02-02,Heat,1995,https://example.org/entry/2,,Yes,,2026-02-01\n"
    )
    assert [entry.link for entry in films.entries] == [None]
    assert (ratings(films), tried(films)) == ([("Heat", 4, 5)], [("Heat", True)])


def test_a_letterboxd_zip_gives_what_was_seen_wished_for_and_rated():
    files = {
        "profile.csv": "Date Joined,Username,Email Address\n2020-01-01,ann,ann@example.org\n",
        "deleted/ratings.csv": FILMS + "2026-01-01,Ghost,1990,\n",
        "ratings.csv": SAMPLES["ratings.csv"],
        "watched.csv": FILMS + "2026-03-01,Dune,1984,https://example.org/f/1\n",
        "watchlist.csv": FILMS + "2026-01-01,Heat,1995,https://example.org/h\n",
    }
    films = read(zipped(files), "letterboxd.zip")
    assert names(films) == ["Heat", "Dune", "Dune", "I, Tonya", "1917"]
    assert tried(films) == [("Heat", False), ("Dune", True)]


def test_goodreads_zero_is_unrated_and_shelves_say_what_was_tried():
    books = sample("goodreads.csv")
    assert books.entries[0].attributes == {"author": "Jane Austen", "pages": 474, "year": 1815}
    assert ratings(books) == [("Emma", 5, 5), ("Ivanhoe", 2, 5)]
    assert tried(books) == [("Middlemarch", False), ("Dracula", True)]


def test_boardgamegeek_ids_are_not_attributes_and_zero_is_unknown():
    games = sample("collection.csv")
    assert games.entries[0].attributes == {"year": -2200, "complexity": 3.9}
    assert attribute(games, "year") == [-2200, None, 1850]
    assert (ratings(games), tried(games)) == ([("Go", 9, 10)], [("Backgammon", True)])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"Inky"\n"Pinky"', []),
        ('"Inky",1\n"Pinky",6', [("Inky", 1, 10), ("Pinky", 6, 10)]),
        ("Inky\nPinky, 6\nPinky,6", [("Pinky", 6, 10)] * 2),
        ('"Media","Quantile"\n"Inky","5"\n"Pinky","1"', [("Inky", 5, 5), ("Pinky", 1, 5)]),
        (
            "Item,Rank,Confidence,Uncertainty\nInky,0.5,0,0\nPinky,0.1,0,0",
            [("Inky", 0.5, 5), ("Pinky", 0.1, 5)],
        ),
    ],
)
def test_resorters_files_are_read_with_or_without_a_header(content, expected):
    assert (names(read(content)), ratings(read(content))) == (["Inky", "Pinky"], expected)


@pytest.mark.parametrize("name", SAMPLES)
def test_nothing_that_is_passed_on_holds_a_note_or_review(name):
    passed_on = pickle.dumps(sample(name))
    assert not any(secret in passed_on for secret in (b"lent out", b"sockets", b"sharp", b"hm"))


def test_a_pasted_list_loses_its_bullets_and_reports_its_duplicate():
    listed = sample("list.txt")
    assert names(listed) == ["Kettle & Crumb", "12 Angry Beans", "Café Ørsted", "1917"]
    assert listed.sources[0].duplicates == ["kettle & crumb"]


@pytest.mark.parametrize(
    ("line", "name", "link"),
    [
        ("- [x] Mill - https://example.org/m", "Mill", "https://example.org/m"),
        ("3. [Mill](https://example.org/m)", "Mill", "https://example.org/m"),
        ("Mill (https://example.org/m_(x))", "Mill", "https://example.org/m_(x)"),
        *[(name, name, None) for name in ("*NSYNC", "-273", "[REC]", "2.5 Men", "1984. A novel")],
    ],
)
def test_a_listed_line_keeps_its_name_and_gives_up_its_link(line, name, link):
    assert [(item.name, item.link) for item in parse_list(line)] == [(name, link)]


def test_yaml_values_stay_as_typed():
    assert [(e.name, e.id) for e in sample("typed.yaml").entries] == [("No", "no"), ("1984", "007")]


@pytest.mark.parametrize("order", [1, -1])
def test_answers_find_the_items_of_another_file_by_id(order):
    files = [(name, SAMPLES[name].encode()) for name in ("typed.yaml", "answers.json")]
    both = reading.read(files[::order], Limits())
    assert answers(both) == [("No", "1984", 0.5), ("1984", "No", 0)]


@pytest.mark.parametrize(
    ("content", "weights"),
    [
        ("winner,loser\nA,B\nA,B", [1, 1]),
        ("Winner;Loser;Weight\nA;B;0,5\nA;B;1", [0.5, 1]),
        ("winner,loser,draw\nA,B,yes\nA,B,", [0, 1]),
        ("left,right,winner\nA,B,right\nA,B,tie", [-1, 0]),
        ("first,last,winner\nA,B,b\nA,B,A", [-1, 1]),
    ],
)
def test_comparisons_come_with_a_weight_or_a_winner(content, weights):
    assert answers(read(content)) == [("A", "B", weight) for weight in weights]


def test_a_visit_has_an_optional_rating_for_each_criterion():
    visits = sample("visits.csv")
    assert said(visits, Kind.RATING, "person", "criterion", "value") == [
        ("Ann", "laptop", 4.5),
        ("Ann", "meet", 3),
        ("Bob", "laptop", 2),
    ]
    assert said(visits, Kind.TRIED, "person", "item") == [("Ann", "Mill")]
    assert attribute(visits, "price") == [3.2, None]


def test_a_grid_has_a_row_for_each_person_and_a_column_for_each_item():
    grid = read("person,Kettle,Mill\nAnn,8,\nBob,3,6")
    assert said(grid, Kind.RATING, "person", "item", "value") == [
        ("Ann", "Kettle", 8),
        ("Bob", "Kettle", 3),
        ("Bob", "Mill", 6),
    ]


def test_a_workbooks_tables_are_read_and_its_other_sheets_named():
    items = [["My cafés"], [], ["Name", "Price"], ["Kettle", 1.234], [1917, 2]]
    book = read(
        workbook(About=[["Hello"]], Items=items, Wins=[["winner", "loser"], [1917, "kettle"]]),
        "b.xlsx",
    )
    assert attribute(book, "price") == [1.234, 2]
    assert answers(book) == [("1917", "Kettle", 1)]
    assert "b.xlsx (About)" in notes(book)
