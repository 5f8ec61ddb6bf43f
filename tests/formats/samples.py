"""Small invented files in the layouts that people bring, and ways to look at what was read."""

import io
import zipfile

import openpyxl

from bot.formats import reading
from bot.formats.contents import Kind, Limits

SAMPLES = {
    "saved_places.csv": "Places for a rainy Sunday\n\nTitle,Note,URL,Tags,Comment\n,,,,\n"
    'Kettle & Crumb,"Quiet upstairs,\nsockets by the window",https://example.org/maps/1,,\n'
    "Café Ørsted,,https://example.org/maps/2,,\n月光茶館,,https://example.org/maps/3,,\n",
    "ratings.csv": "Date,Name,Year,Letterboxd URI,Rating\n"
    "2026-03-01,Dune,1984,https://example.org/f/1,2.5\n"
    "2026-03-02,Dune,2021,https://example.org/f/2,4.5\n"
    '2026-04-11,"I, Tonya",2017,https://example.org/f/3,4\n'
    "2026-05-20,1917,2019,https://example.org/f/4,3.5\n",
    "goodreads.csv": "Book Id,Title,Author,ISBN,My Rating,Number of Pages,Year Published,Date Read,"
    "Exclusive Shelf,My Review,Private Notes\n"
    '1,Emma,Jane Austen,"=""""",5,474,1815,2026/01/05,read,"Funny, and sharp.",lent out\n'
    '2,Middlemarch,George Eliot,"=""0000000000""",0,880,1871,,to-read,,\n'
    '3,Dracula,Bram Stoker,"=""""",0,418,1897,2025/10/31,read,,\n'
    '4,Ivanhoe,Walter Scott,"=""""",2,541,1819,2025/06/01,read,,\n',
    "collection.csv": "objectname,objectid,rating,numplays,own,avgweight,yearpublished,comment\n"
    '"Go","1","9","12","1","3.9","-2200","lent out"\n"Backgammon","2","0","3","1","2.0","0",""\n'
    '"Mahjong","3","N/A","0","0","2.6","1850",""\n',
    "semicolons.csv": "\ufeffName;Location;Price;Score\r\nKettle & Crumb;Old Town;3,20;8,5\r\n"
    "Café Ørsted;Harbour;4,10;7\r\n;;;\r\nThe Slow Pour;old town ;2,90;\r\n",
    "list.txt": "1. Kettle & Crumb\n2) 12 Angry Beans\n\n- Café Ørsted\n• 1917\n* kettle & crumb\n",
    "typed.yaml": "- name: No\n  id: no\n  location: harbour\n- name: 1984\n  id: 007\n",
    "answers.json": '{"metric": "meet", "first": "no", "last": "007", "weight": 0.5}\n'
    '{"metric": "laptop", "first": "007", "last": "no", "weight": 0}\n',
    "visits.csv": "person,item,date,laptop,meet,price,notes\nAnn,Kettle,2026-03-14,4.5,3,3.2,hm\n"
    "Bob,Kettle,2026-03-02,2,,,\nann,Mill,2026-04-21,,,,\n",
    "Reviews.json": '{"type": "FeatureCollection", "features": [{"properties": {'
    '"date": "2024-01-05T10:00:00Z", "google_maps_url": "https://example.org/?cid=1",'
    '"five_star_rating_published": 4, "review_text_published": "lent out",'
    '"location": {"address": "1 Quay", "name": "Kettle"}}},'
    '{"properties": {"google_maps_url": "https://example.org/?q=1,2", "Comment": "No location"}}]}',
}


def read(content, name="file.csv", **limits):
    return reading.read([(name, as_bytes(content))], Limits(**limits))


def sample(name):
    return read(SAMPLES[name], name)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def names(contents):
    return [entry.name for entry in contents.entries]


def attribute(contents, name):
    return [entry.attributes.get(name) for entry in contents.entries]


def said(contents, kind, *fields):
    def value(statement, field):
        found = getattr(statement, field)
        return found.name if field in ("item", "other") else found

    chosen = [each for each in contents.statements if each.kind is kind]
    return [tuple(value(each, field) for field in fields) for each in chosen]


def ratings(contents):
    return said(contents, Kind.RATING, "item", "value", "scale")


def tried(contents):
    return said(contents, Kind.TRIED, "item", "value")


def answers(contents):
    return said(contents, Kind.ANSWER, "item", "other", "value")


def notes(contents):
    return " ".join(note for source in contents.sources for note in source.notes)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()
