import pytest

from projectl.text.markup import concat, html, render, tag
from projectl.text.numbers import duration, estimate, interval, number
from projectl.text.words import count, listed, seat_name

HOSTILE = '<img src=x onerror="go()">'
AS_TEXT = "&lt;img src=x onerror=&#34;go()&#34;&gt;"


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (number(-0.0001, "+.1%"), "+0.0"),
        (number(-0.001, ".2f"), "0.00"),
        (number(-1.5), "−1.5"),
        (number(None), "–"),
        (interval(None, None), ""),
        (interval(-1, 2, ".1f"), "−1.0 to 2.0"),
        (estimate(0.541, 0.538, 0.544), "54.1% (53.8–54.4)"),
        (estimate(0.031, 0.022, 0.04, "+.1%", "points"), "+3.1 points (+2.2 to +4.0)"),
        (estimate(11.2, None, None, ".1f", "rounds"), "11.2 rounds"),
        (duration(150), "2 min"),
        (count(1, "game"), "1 game"),
        (count(-1, "point"), "−1 point"),
        (count(0.5, "point"), "0.5 points"),
        (count(1_234_567, "copy", "copies"), "1,234,567 copies"),
        (listed([]), ""),
        (listed("abc", "or"), "a, b or c"),
        (seat_name(0), "1st seat"),
    ],
)
def test_wording(said, expected):
    assert said == expected


def test_text_stays_text_wherever_it_is_put(tmp_path):
    (tmp_path / "page.html").write_text("<p>{{ name }}</p>")
    expected = f"<p>{AS_TEXT}</p>"
    assert html("<p>{}</p>", HOSTILE) == expected
    assert tag("p", [HOSTILE], None, False) == expected
    assert render(tmp_path / "page.html", name=HOSTILE) == expected
    assert concat(tag("br"), HOSTILE, 0) == f"<br>{AS_TEXT}0"
    assert (
        tag("a.one", class_="two", data_name=HOSTILE, hidden=True, title=None)
        == f'<a class="one two" data-name="{AS_TEXT}" hidden></a>'
    )
