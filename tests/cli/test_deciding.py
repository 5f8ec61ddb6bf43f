"""Recommending, rating and predicting on the command line."""

import csv
import io
import json
from statistics import fmean

import pytest

from tests.commands import Commands, Refused
from tests.ranking.test_recommend import PARTY


@pytest.fixture
def tossup(database_url, tmp_path):
    return Commands(database_url, tmp_path)


def asked(tossup, *words):
    """The JSON, after checking that the plain form names the first result too."""
    records = json.loads(tossup(*words, "--board", "b", "--json"))
    first = next(records[0][key] for key in ("name", "person", "attribute") if key in records[0])
    assert first in tossup(*words, "--board", "b")
    return records


def test_each_question_has_its_command(tossup, tmp_path):
    opinions = PARTY | {"di": {"fine": 7, "okay": 6, "bad": 1}}
    rows = [f"{who},{item},{v}/10" for who, own in opinions.items() for item, v in own.items()]
    tossup.bring("\n".join(["person,item,rating", *rows]))
    advice = asked(tossup, "recommend", "--as", "di")[0]
    assert advice["name"] == "loud" and "in the group's ranking" in advice["reason"]
    assert asked(tossup, "pick")[0]["name"] == "fine"
    assert asked(tossup, "pick", "--for", "ann", "--for", "bob")[0]["name"] == "loud"
    assert asked(tossup, "twins", "--as", "cy")[-1]["person"] in ("ann", "bob")
    assert "poor" in {each["name"] for each in asked(tossup, "similar", "dull")}
    assert asked(tossup, "popular", "--most", 1) == [{"id": "fine", "name": "fine", "people": 4}]
    with pytest.raises(Refused, match=r"--as.*ann, bob"):
        tossup("recommend", "--board", "b")
    with pytest.raises(Refused, match="No member is called “eve”"):
        tossup("pick", "--for", "eve", "--board", "b")
    with pytest.raises(Refused, match=r"ends in \.png"):
        tossup("popular", "--chart", tmp_path / "chart.svg", "--board", "b")


def test_a_rating_needs_its_scale_once_and_can_be_withdrawn(tossup):
    tossup.bring("Kettle\nMill\nAttic", name="list.txt")
    with pytest.raises(Refused, match="with its scale"):
        tossup("rate", "Mill", "4", "--board", "b")
    with pytest.raises(Refused, match="at least two ratings"):
        tossup("predict", "--board", "b")
    tossup("rate", "Kettle", "1/5", "--board", "b")
    assert "Mill (overall) 4.5/5" in tossup("rate", "Mill", "4.5", "--board", "b")
    assert [each["name"] for each in tossup.top()] == ["Mill", "Attic", "Kettle"]
    tossup("rate", "Mill", "--withdraw", "--board", "b")
    with pytest.raises(Refused, match="no rating of Mill"):
        tossup("rate", "Mill", "--withdraw", "--board", "b")


def test_predict_sets_held_out_predictions_beside_the_ratings_and_scores_the_rest(tossup):
    def rating(heat):
        return round(4.8 - ((heat - 210) / 11) ** 2, 1)

    rows = [f"bean {heat},{heat},{rating(heat)}/5" for heat in range(190, 231, 2)]
    tossup.bring("\n".join(["name,roast,rating", *rows, "=peak,209,", "burnt,229,"]))
    assert asked(tossup, "drivers")[0]["shape"] == "middle"
    report = json.loads(tossup("predict", "--board", "b", "--json"))
    *tested, peak, burnt = report["ratings"]
    assert (len(tested), peak["name"], peak["actual"], report["scale"]) == (21, "=peak", None, 5)
    assert peak["predicted"] > burnt["predicted"] + 1
    errors = [abs(row["predicted"] - row["actual"]) for row in tested]
    assert report["error"] == pytest.approx(fmean(errors), abs=1e-3)
    assert report["error"] < 0.85 * report["baseline_error"]
    assert all(0 <= r["low"] <= r["predicted"] <= r["high"] <= 5 for r in report["ratings"])
    assert f"Mean error: {report['error']:.2f} out of 5" in tossup("predict", "--board", "b")
    table = list(csv.DictReader(io.StringIO(tossup("predict", "--board", "b", "--csv"))))
    assert (len(table), table[-2]["name"]) == (23, "'=peak")
