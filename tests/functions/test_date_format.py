import pytest

from bicepvm.functions.date_format import format_utc
from bicepvm.model.budget import Budget, EvaluationError

MOMENT = 1772719629.25  # 2026-03-05 14:07:09.25


@pytest.mark.parametrize(
    ("date_format", "expected"),
    [
        ("", "03/05/2026 14:07:09"),
        ("d", "03/05/2026"),
        ("D", "Thursday, 05 March 2026"),
        ("M", "March 05"),
        ("o", "2026-03-05T14:07:09.2500000Z"),
        ("r", "Thu, 05 Mar 2026 14:07:09 GMT"),
        ("s", "2026-03-05T14:07:09"),
        ("u", "2026-03-05 14:07:09Z"),
        ("d/M/yy h:m:s tt", "5/3/26 2:7:9 PM"),
        ("%H", "14"),
        ("ss.fff ss.FFF", "09.250 09.25"),
        ("z zz zzz K g", "+0 +00 +00:00 Z A.D."),
        ("'day' d\\d \"M\"", "day 5d M"),
    ],
)
def test_value(date_format, expected):
    assert format_utc(MOMENT, date_format, Budget()) == expected


def test_an_empty_fraction_drops_its_point():
    assert format_utc(0, "hh:ss.FFF", Budget()) == "12:00"


@pytest.mark.parametrize("date_format", ["H", "yyyy'", "yyyy\\", "yyyy%", "%%", "ffffffff"])
def test_refusal(date_format):
    with pytest.raises(EvaluationError, match="date format"):
        format_utc(MOMENT, date_format, Budget())
