import json
from pathlib import Path

import pytest
from scipy.stats import spearmanr

from tests.commands import Refused, codes
from tests.formats.samples import SAMPLES

EDINBURGH = Path(__file__).parents[3] / "shared/data/edinburgh_cafes"
CAFES = "id,name,price\nk,Kettle,3\nm,Mill,4\na,Attic,5\n"
WINS = "winner,loser\nk,m\nm,a\n"


@pytest.mark.skipif(not EDINBURGH.exists(), reason="the notebook's data is not beside the checkout")
def test_the_notebooks_files_give_the_notebooks_ranking(tossup):
    files = EDINBURGH / "coffee_comparisons.json", EDINBURGH / "coffee_metadata.yaml"
    output = tossup("import", *files, "--board", "b")
    assert "72 lines" in output and "67 standing" in output
    reference = json.loads((EDINBURGH / "notebook_reference.json").read_text())
    for criterion in ("laptop", "meet"):
        scores = [
            (row["score"], reference[criterion][row["id"]][0]) for row in tossup.top(criterion)
        ]
        assert spearmanr(scores).statistic >= 0.8


def test_an_import_names_its_database_and_ends_with_a_code(tossup, tmp_path):
    output = tossup.bring(CAFES)
    assert str(tmp_path / "commands.db") in output
    assert [output.splitlines()[-1].strip()] == codes(output)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_repeated_import_changes_nothing(tossup, name):
    tossup.bring(SAMPLES[name], name=name)
    before = tossup.whole()
    assert "Nothing to change" in tossup.bring(SAMPLES[name], name=name)
    assert tossup.whole() == before


def test_films_of_one_name_are_told_apart_by_year_across_files(tossup):
    tossup.bring("name,year\nDune,1984\nAmélie,2001")
    assert "1 new, 2 already here" in tossup.bring("name,year\nDune,2021\ndune,1984\nAmelie,2001")
    tossup.bring(SAMPLES["ratings.csv"], board="films")
    assert list(tossup.items()) == ["Dune", "Amélie", "Dune (2021)"]
    assert list(tossup.items("films")) == ["Dune (1984)", "Dune (2021)", "I, Tonya", "1917"]
    with pytest.raises(Refused, match=r"line 2: “Dune” may be “Dune \(1984\)” or"):
        tossup.bring("winner,loser\nDune,1917", board="films")


def test_an_edited_file_updates_names_and_attributes_and_keeps_answers(tossup):
    tossup.bring(CAFES), tossup.bring(WINS)
    assert "2 updated" in tossup.bring("id,name,price\nk,Copper Pot,3.5\nm,Mill,\na,Attic,5\n")
    assert tossup.items() == {"Copper Pot": {"price": 3.5}, "Mill": {}, "Attic": {"price": 5}}
    assert [row["name"] for row in tossup.top()] == ["Copper Pot", "Mill", "Attic"]


def test_a_file_without_ids_can_be_edited_too(tossup):
    tossup.bring("name,location,rating/10\nKettle,north,4")
    assert "1 rating (changed)" in tossup.bring("name,location,rating/10\nKettle,south,9")
    assert tossup.items() == {"Kettle": {"location": "south"}}
    assert tossup.whole()["ratings"][-1]["value"] == 9


def test_items_may_come_after_the_answers_that_mention_them(tossup):
    tossup.bring(WINS), tossup.bring(CAFES)
    assert [row["name"] for row in tossup.top()] == ["Kettle", "Mill", "Attic"]


def test_another_list_numbered_the_same_does_not_rename_the_board(tossup):
    tossup.bring("id,name\n1,Kettle\n2,Mill\n3,Attic")
    with pytest.raises(Refused, match="remove its id column"):
        tossup.bring("id,name\n1,Heat\n2,Up\n3,Jaws")


def test_the_latest_answer_on_a_pair_stands_by_date_and_then_by_line(tossup):
    tossup.bring("winner,loser,date\nA,B,2026-02-01\nB,A,2026-01-01\nA,C,\nC,A,")
    assert "left as said" in tossup.bring("winner,loser,date\nB,A,2026-01-15")
    assert [each["first"] + each["last"] for each in tossup.answers()] == ["ab", "ca"]


def test_one_bad_file_or_limit_leaves_nothing_behind(tossup, monkeypatch):
    good, bad = tossup.file("a.csv", CAFES), tossup.file("b.csv", WINS + "k,k\n")
    with pytest.raises(Refused, match=r"b\.csv, line 4"):
        tossup("import", good, bad, "--board", "b")
    monkeypatch.setenv("TOSSUP_MAX_SCORES", "2")
    with pytest.raises(Refused, match="a board can have 2"):
        tossup("import", good, "--board", "b")
    with pytest.raises(Refused, match="Cannot read"):
        tossup("import", "nowhere.csv", "--board", "b")
    assert "no boards" in tossup("boards")


def test_undo_restores_the_board_as_it_was(tossup):
    tossup.bring(CAFES), tossup.bring(WINS)
    before = tossup.whole()
    edited = tossup.file("a.csv", "id,name,price,area\nk,Pot,9,north\nn,New,1,\n")
    more = tossup.file("b.csv", "person,criterion,winner,loser\nBob,meet,n,k\nme,overall,m,k")
    tossup("import", edited, more, "--board", "b")
    assert tossup.whole() != before
    tossup("import", "--undo", "--board", "b")
    assert tossup.whole() == before


def test_a_dry_run_and_only_existing_add_no_items(tossup):
    tossup.bring(CAFES)
    rated = "name,rating\nKettle,4\nElsewhere,5"
    assert "1 new, 1 already here" in tossup.bring(rated, "--dry-run")
    assert "1 left out with their items" in tossup.bring(rated, "--only-existing", "--as", "Bob")
    assert len(tossup.items()) == 3
    assert [(r["person"], r["item"]) for r in tossup.whole()["ratings"]] == [("Bob", "k")]


def test_each_person_in_a_file_gets_a_code_of_their_own(tossup):
    assert len(set(codes(tossup.bring(SAMPLES["visits.csv"])))) == 2
