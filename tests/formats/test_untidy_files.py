import re
from datetime import UTC, datetime

import pytest

from bot.formats.contents import BadFile
from tests.formats.samples import attribute, names, notes, ratings, read, sample

PLAIN = "Name,Price,Rating\nCafé Ørsted,3.2,8.5\nKettle,1200,7\n"


def test_a_european_spreadsheet_just_works():
    cafes = sample("semicolons.csv")
    assert attribute(cafes, "price") == [3.2, 4.1, 2.9]
    assert attribute(cafes, "location") == ["Old Town", "Harbour", "Old Town"]
    assert ratings(cafes) == [("Kettle & Crumb", 8.5, 10), ("Café Ørsted", 7, 10)]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", " , ").replace("Name", "NAME"),
        PLAIN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        PLAIN.replace("1200", '"£1,200"').replace("8.5", "8.5/10"),
        PLAIN.replace("\n", ",\n,,,\n"),
        "sep=|\n" + PLAIN.replace(",", "|"),
        "Title,My cafés\nSaved,today\n\n" + PLAIN,
        f"```csv\n{PLAIN}```\n",
        PLAIN + "Total,1203.2,15.5\n",
        PLAIN + PLAIN.splitlines()[0],
        "|Name|Price|Rating|\n|---|---|---|\n| Café Ørsted | 3.2 | 8.5 |\n| Kettle | 1200 | 7 |",
    ],
)
@pytest.mark.parametrize("name", ["cafes.csv", "CAFES.TXT"])
def test_a_table_reads_the_same_however_it_was_saved(content, name):
    cafes = read(content, name)
    assert attribute(cafes, "price") == [3.2, 1200]
    assert ratings(cafes) == [("Café Ørsted", 8.5, 10), ("Kettle", 7, 10)]


@pytest.mark.parametrize(
    "dates",
    ["31/01/2026|01/02/2026", "1/31/26|2/1/26", "31.01.2026|1.2.2026", "31 Jan 2026|46054"],
)
def test_one_clear_date_settles_the_order_of_day_and_month(dates):
    rows = "".join(f"A,B,{date}\n" for date in dates.split("|"))
    moments = [each.at for each in read("winner,loser,date\n" + rows).statements]
    assert moments == [datetime(2026, 1, 31, tzinfo=UTC), datetime(2026, 2, 1, tzinfo=UTC)]


@pytest.mark.parametrize(
    ("content", "value", "scale"),
    [("rating (out of 10)\nA,4", 4, 10), ("Score /100\nA,4", 4, 100), ("stars\nA,★★★½", 3.5, 5)],
)
def test_a_stated_scale_is_not_guessed(content, value, scale):
    rated = read("name," + content)
    assert (ratings(rated), notes(rated)) == ([("A", value, scale)], "")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("name,rating\nA,4", "out of 5"),
        ("name,price\nA,3\nB,4\nC,about 5", "read as text, not as numbers, because line 4"),
        ("name,rating\nA,PG-13", "not read as ratings"),
        ("bean,heat,weeks\nA,200,1\nB,210,2", "from the column “bean”"),
        ("name,link\nA,javascript:alert(1)", "not web addresses"),
        ("name,area\nA,north\n,south", "line 3: no name"),
    ],
)
def test_a_guess_or_an_omission_is_never_silent(content, note):
    assert note in notes(read(content))


def test_codes_keep_their_zeros_and_prose_is_left_out():
    table = read(f"name,code,story\nA,007,{'word ' * 60}\nB,12,")
    assert attribute(table, "code") == ["007", "12"]
    assert table.sources[0].left_out == ["story"]


def test_a_name_that_is_also_a_heading_is_not_taken_for_the_header():
    assert names(read("Heat\nGame\nPlace\n")) == ["Heat", "Game", "Place"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name;price\nA;1.234", "line 2: “1.234” under “price” may be 1234 or 1.234"),
        ("a.csv", 'name,price\nA,"1,234"', "line 2: “1,234” under “price” may be"),
        ("a.csv", "winner,loser,date\nA,B,01/02/2026", "line 2: I cannot tell the day"),
        ("a.csv", "winner,loser,date\nA,B,2026-01-01\nA,C,soon", "line 3: “soon” under “date”"),
        ("a.csv", "winner,loser,date\nA,B,last week", "line 2: “last week” under “date”"),
        ("a.csv", "name,rating\nA,4\n\nB,good\nC,3", "line 4: “good” under “rating” is not a"),
        ("a.csv", "name,rating/5\nA,6", "line 2: “6” under “rating/5” is not a rating out of 5"),
        ("a.csv", "name,year\nI, Tonya,2017", "line 2: this has 3 cells"),
        ("a.csv", 'name,year\n"Heat,1995\nUp,2009', "line 2: a quotation mark is opened"),
        ("a.csv", 'name,year\n"Heat,1995\nUp,2009\n"Her",2013', "line 2: this runs over"),
        ("a.csv", "name,Name\nA,B", "two columns are headed"),
        ("a.csv", "id,name\n1,A\n1,B", "line 3: “B” has the id “1”"),
        ("a.csv", "location,price\nnorth,3", "no column of names"),
        ("a.csv", "Inky,about 1\nPinky,6", "no column of names"),
        ("a.csv", "person,pub,laptop\nAnn,Mill,3", "if “pub” holds the items' names"),
        ("a.csv", "first,last\nA,B", "need a “weight”"),
        ("a.csv", "first,last,weight\nA,B,2", "line 2: the weight must be"),
        ("a.csv", "winner,loser\nA,a", "line 2: “A” is compared with itself"),
        ("a.csv", "name\n", "no items or answers"),
        ("a.txt", "A\n" + "x" * 201, "line 2: “" + "x" * 39 + "…” is longer than 200"),
        ("a.json", '{"name": "A"}\n{"name": "B"\n{"name": "C"}', "line 2: this is not valid JSON"),
        ("a.json", '{"first": "A", "last": "B", "weight": NaN}', "line 1: the weight must be"),
        ("a.json", '{"tossup": 2}', "a newer Tossup"),
        ("a.yaml", "- name: A\n  name: B", "“name” is given twice"),
        ("a.yaml", "- name: A\n\tid: a", "line 2: this is not valid YAML"),
        ("a.yaml", "- name: A\n- id: b\n  area: north", "line 2: there is nothing under “name”"),
        ("a.yaml", "- name: A\n- id: b", "line 2: there is nothing under “name”"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0", "this is not text"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_what_is_wrong_or_ambiguous_gets_its_line_and_cause(name, content, message):
    with pytest.raises(BadFile, match=f"^{name}.*{re.escape(message)}"):
        read(content, name)
