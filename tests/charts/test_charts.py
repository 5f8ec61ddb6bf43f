import io
import itertools
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from bot.charts import Drawing, lettering, style

# matplotlib warns whenever it draws a box in place of a character.
pytestmark = pytest.mark.filterwarnings("error")

NAMES = [
    "M*A*S*H",
    "$5 or $\\frac{",
    "<b>& [REC]",
    "千与千寻",
    "となりのトトロ",
    "기생충",
    "مقهى الفيشاوي",
    "קפה נמרוד",
    "Москва",
    "चाय की दुकान",
    "ร้านกาแฟ",
    "☕ 🍕 👍🏽 🇫🇷",
]


def pixels(chart, *arguments):
    image = Image.open(io.BytesIO(Drawing(chart, *arguments).render()))
    assert image.format == "PNG"
    assert sum(image.size) <= 10_000
    assert max(image.size) <= 20 * min(image.size)
    return np.asarray(image.convert("RGB"))


def where(picture, colour):
    """Rows and columns of the pixels of this colour."""
    return np.nonzero((picture == np.round(np.multiply(to_rgb(colour), 255))).all(axis=2))


def ranked(names):
    return [(name, -place, -place - 1, 1 - place, False) for place, name in enumerate(names)]


def test_describing_a_chart_does_not_load_matplotlib():
    code = "import sys, bot.charts; bot.charts.Drawing('a.b'); print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_drawing_can_be_sent_to_another_process():
    drawing = Drawing("bars.counts", "Answers", [("Tea", 3)], "So far")
    assert pickle.loads(pickle.dumps(drawing)).render() == drawing.render()


def test_names_in_any_script_are_kept_as_typed():
    assert [lettering.fit(name, 9, 3) for name in NAMES] == NAMES


@pytest.mark.parametrize(
    "drawing",
    [
        ("ranking.intervals", "$a_$", ranked(NAMES)),
        ("ranking.intervals", "Empty", []),
        ("ranking.intervals", "W" * 200, [("W" * 200, 0, 0, 0, True)] * 30),
        ("duel.densities", NAMES[3], (NAMES[1], 0, 0), (NAMES[6], 0, 0)),
        ("pairs.compared", "Two", NAMES[:2], []),
        ("pairs.compared", "Some", NAMES, [(0, 1), (11, 3)]),
        ("pairs.compared", "Many", [f"Film {n}" for n in range(2000)], [(0, 1999), (5, 4)]),
        ("bars.counts", "None yet", [(name, 0) for name in NAMES], NAMES[1]),
    ],
    ids=lambda drawing: drawing[0],
)
def test_awkward_values_are_drawn_within_the_margins(drawing):
    picture = pixels(*drawing)
    assert (picture != 255).any()
    assert (picture[:, :20] == 255).all()
    assert (picture[:, -20:] == 255).all()


def test_a_character_that_no_font_has_is_never_a_box():
    assert lettering.fit("a\U00013000\x00\nb", 9, 3) == "a? b"
    chance = random.Random(0)
    for _ in range(4):
        codes = [chance.randrange(chance.choice([0x1000, 0x3000, 0x20000])) for _ in range(240)]
        names = ["".join(map(chr, codes[start : start + 8])) for start in range(0, 240, 8)]
        pixels("ranking.intervals", "Noise", ranked(names))


def test_arabic_letters_are_joined():
    assert lettering.width("ببببب", 9) < 0.6 * 5 * lettering.width("ب", 9)


def test_long_names_that_start_alike_stay_apart():
    names = [f"The Lord of the Rings, extended edition ({year})" for year in (2001, 2002)]
    labels = lettering.fit_all(names, 9, 1.5)
    assert [label[-6:] for label in labels] == ["(2001)", "(2002)"]
    assert max(lettering.width(label, 9) for label in labels) <= 1.5


def test_the_best_item_is_on_top_and_furthest_right():
    rows, columns = where(pixels("ranking.intervals", "", ranked("abc")[::-1]), style.BLUE)
    assert np.corrcoef(rows, columns)[0, 1] < -0.95


def test_a_guess_does_not_look_like_a_result():
    picture = pixels("ranking.intervals", "", [("a", 0, -1, 1, True)])
    assert where(picture, style.BLUE)[0].size == 0 < where(picture, style.GREY)[0].size


def test_the_better_of_two_lies_to_the_right():
    picture = pixels("duel.densities", "", ("a", 1, 0.3), ("b", -1, 0.3))
    assert where(picture, style.BLUE)[1].mean() > where(picture, style.ORANGE)[1].mean() + 200


def test_each_compared_pair_fills_one_cell_in_either_order():
    def filled(pairs):
        return where(pixels("pairs.compared", "", list("abcd"), pairs), style.BLUE)[0].size

    one = filled([(0, 1), (1, 0)])
    assert filled([]) == 0 < one
    assert filled(list(itertools.combinations(range(4), 2))) == pytest.approx(6 * one, rel=0.05)


def test_bars_are_as_long_as_their_values():
    rows, _ = where(pixels("bars.counts", "", [("a", 30), ("b", 10)], ""), style.BLUE)
    lengths = np.bincount(rows)[np.unique(rows)]
    assert lengths[5] == pytest.approx(3 * lengths[-5], rel=0.02)
