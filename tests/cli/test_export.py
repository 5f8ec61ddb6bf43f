import json

import pytest

from tests.commands import Refused

ITEMS = (
    "id,name,link,attribute: rating,area\n007,=1+1,https://example.org/a,3,no\n"
    'no,"I, <b>",,,\nx,月光,,,\n'
)
SAID = "person,criterion,first,last,weight\nAnn,meet,007,no,0.5\nBob,@work,x,no,-1\n"
VISITS = "person,item,meet/10,tried\nAnn,x,7.5,\nBob,007,,no\n"


@pytest.fixture
def filled(tossup):
    for content in (ITEMS, SAID, VISITS):
        tossup.bring(content)
    return tossup


def test_json_lines_have_one_standing_answer_each(filled):
    filled.bring("person,criterion,first,last,weight\nAnn,meet,no,007,1")
    assert filled.answers() == [
        {"metric": "@work", "first": "x", "last": "no", "weight": -1, "person": "Bob"},
        {"metric": "meet", "first": "no", "last": "007", "weight": 1, "person": "Ann"},
    ]


@pytest.mark.parametrize("format", ["json", "csv", "jsonl", "yaml"])
def test_an_export_imported_where_it_came_from_changes_nothing(filled, format):
    assert "Nothing to change" in filled.bring(filled.export(format), name=f"back.{format}")


def test_the_csv_export_holds_the_whole_board(filled):
    filled.bring(filled.export("csv"), board="copy")
    assert filled.export("csv", "copy") == filled.export("csv")


def test_the_notebooks_two_formats_make_the_same_items_and_answers(filled):
    files = [filled.file(f"a.{format}", filled.export(format)) for format in ("yaml", "jsonl")]
    filled("import", *files, "--board", "copy")
    assert (filled.items("copy"), filled.answers("copy")) == (filled.items(), filled.answers())


def test_one_table_can_be_exported_alone(filled):
    table = filled("export", "--board", "b", "--format", "csv", "--table", "items")
    assert table.splitlines()[:2] == [
        "name,id,link,attribute: rating,area",
        "'=1+1,007,https://example.org/a,3,no",
    ]


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("answers", {"first": "gone"}, "answers 1: “gone” is not listed"),
        ("answers", {"weight": 3}, "answers 1 weight: should be 1, 0.5"),
        ("items", {"id": "x"}, "the id “x” is there twice"),
        ("ratings", {"scale": 0}, "ratings 1 scale"),
    ],
)
def test_a_damaged_json_export_is_refused_with_the_place(filled, section, change, message):
    whole = filled.whole()
    whole[section][0] |= change
    with pytest.raises(Refused, match=message):
        filled.bring(json.dumps(whole), name="a.json", board="copy")
