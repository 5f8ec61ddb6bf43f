import csv
import io
import pickle
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Mistake
from bot.formats import writing
from bot.formats.contents import WEIGHTS, Kind
from bot.names import folded, tidy
from tests.formats.samples import SAMPLES, attribute, names, read, workbook, zipped

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
SHEET = "xl/worksheets/sheet1.xml"
BOOK = workbook(Items=[["name", "price"], ["Kettle", 3]])


def book_with(change):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return zipped(files | {SHEET: change(files[SHEET])})


def understated_zip():
    packed = zipped({"a.csv": bytes(30 * 2**20)})
    return packed.replace(struct.pack("<I", 30 * 2**20), struct.pack("<I", 100))


def entity_bomb(sheet):
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    return f'<!DOCTYPE x [<!ENTITY e0 "ha">{levels}]>'.encode() + sheet.replace(b">3<", b">&e9;<")


BOMBS = {
    "large.csv": (lambda: b"x" * (2**20 + 1), "larger than 1 MB"),
    "rows.csv": (lambda: b"a\n" * 400_000, "more than 20,000 rows"),
    "rows.txt": (lambda: "a\u2028".encode() * 200_000, "more than 20,000 rows"),
    "cells.csv": (lambda: b"name" + b"," * 900_000, "more than 200,000 cells"),
    "keys.json": (lambda: "".join(f'{{"k{n}": 1}}' for n in range(9000)), "200,000 cells"),
    "deep.json": (lambda: "[" * 15_000, "nested too deeply"),
    "deep.yaml": (lambda: "[" * 900_000, "nest"),
    "aliases.yaml": (lambda: "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "line 2: YAML aliases"),
    "honest.xlsx": (lambda: book_with(lambda _: bytes(30 * 2**20)), "unpacks to more than 4 MB"),
    "understated.zip": (understated_zip, "damaged"),
    "entities.xlsx": (lambda: book_with(entity_bomb), "damaged"),
    "far.xlsx": (
        lambda: book_with(lambda s: s.replace(b'row r="2"', b'row r="9999999999"')),
        "rows",
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_in_bounded_memory(name):
    make, message = BOMBS[name]
    content = make()
    read(BOOK, "a.xlsx"), read(SAMPLES["list.txt"], "a.txt")  # loads the libraries
    tracemalloc.start()
    try:
        with pytest.raises(Mistake, match=message):
            read(content, name, file_mb=1)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "A\nB\nC"), ("a.csv", "name\nA\nB\nC"), ("a.csv", "winner,loser\nA,B\nB,C")],
)
def test_a_file_of_too_many_items_is_refused(name, content):
    with pytest.raises(Mistake, match="more than 2 items"):
        read(content, name, items=2)


WORDS = "name table person rating scale id date null nan 1e999 /0 \\ud800 0001-01-01T00:00+09:00"
PIECES = st.sampled_from([*",;\t|\"\n\r{}[]:-&*!#'\\\x00٣²★", "9" * 30, *WORDS.split()])


@st.composite
def damaged(draw):
    name = draw(st.sampled_from(sorted(SAMPLES)))
    text = SAMPLES[name]
    for _ in range(draw(st.integers(1, 4))):
        at, cut = draw(st.integers(0, len(text))), draw(st.integers(0, 12))
        text = text[:at] + draw(PIECES | st.text(max_size=3)) + text[at + cut :]
    return draw(st.sampled_from([name, name, "a.csv", "a.yaml", "a.json", "a.txt"])), text.encode()


def check_is_sound_or_refused(name, content):
    try:
        contents = read(content, name)
    except Mistake as mistake:
        assert str(pickle.loads(pickle.dumps(mistake))).encode().startswith(name.encode())
        return
    for entry in contents.entries:
        assert entry.name == tidy(entry.name) and 0 < len(entry.name) <= 200
        assert all(key and value != "" for key, value in entry.attributes.items())
    for said in contents.statements:
        assert said.item in contents.entries and said.item is not said.other
        assert said.kind is not Kind.ANSWER or said.value in WEIGHTS
        assert said.kind is not Kind.RATING or abs(said.value) <= said.scale > 0


@quick
@given(damaged())
def test_a_damaged_file_is_read_soundly_or_refused_with_a_cause(file):
    check_is_sound_or_refused(*file)


@quick
@given(st.lists(PIECES, max_size=20), st.sampled_from(["a.csv", "a.yaml", "a.json", "a.txt"]))
def test_noise_is_read_soundly_or_refused_with_a_cause(pieces, name):
    check_is_sound_or_refused(name, "".join(pieces).encode())


@settings(quick, max_examples=25)
@given(st.integers(0, 500), st.binary(max_size=4))
def test_a_damaged_workbook_is_read_soundly_or_refused_with_a_cause(at, noise):
    check_is_sound_or_refused("a.xlsx", book_with(lambda s: s[:at] + noise + s[at + 2 :]))


NAME = st.lists(PIECES | st.sampled_from([*"=+@ é", "```"]), max_size=5).map("".join).map(tidy)


@quick
@given(st.lists(NAME.filter(bool), min_size=1, max_size=4, unique_by=folded), st.floats(-1e9, 1e9))
def test_whatever_is_written_reads_back_the_same(given_names, number):
    heading = writing.attribute_heading("rating")
    records = [{"name": name, "id": f"i{n}", heading: number} for n, name in enumerate(given_names)]
    for name, write in {"a.csv": writing.as_csv, "a.yaml": writing.as_yaml}.items():
        back = read(write(records), name)
        assert (names(back), attribute(back, "rating")) == (given_names, [number] * len(records))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", "a;=1+1"])
def test_no_cell_starts_a_formula_whichever_separator_a_spreadsheet_takes(name):
    text = writing.as_csv([{"name": name, name: -1.5}]).decode("utf-8-sig")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not any(cell[0] in "=+-@" for cell in cells if cell != "-1.5")
