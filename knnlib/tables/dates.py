"""Dates and durations from their text. Nothing is guessed: what fits no pattern is NaT."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

Parts = dict[str, Any]  # for each named group of the patterns, its value in each word, or 0

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
# Hours east of Greenwich. Names that stand for several zones, such as CST and IST, are left out.
ZONES = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "cet": 1,
    "cest": 2,
    "est": -5,
    "edt": -4,
    "pst": -8,
    "pdt": -7,
}
MEANINGS = {name: number for number, name in enumerate(MONTHS, 1)}
MEANINGS |= ZONES | {"a": 1, "p": 2, "+": 1, "-": -1}
OLDEST_SHORT_YEAR = 1969  # POSIX's rule for years of two digits
MICROSECOND_PLACES = 6

_MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
_YEAR = r"((?P<year>\d{4})|(?P<short_year>\d\d))"
_DAYS = [
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    rf"(?P<left>\d\d?)[-/](?P<right>\d\d?)[-/]{_YEAR}",
    rf"(?P<day>\d\d?)[- ]{_MONTH}[- ,]+{_YEAR}",
    rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
]
_SECONDS = r"(:(?P<s>\d\d)([.,](?P<fraction>\d{1,6})\d*)?)?"
_CLOCK = rf"(?P<h>\d{{1,5}}):(?P<m>\d\d){_SECONDS}( ?(?P<half>[ap])\.?m\.?)?"
_OFFSET = r" ?(utc|gmt)?(?P<sign>[-+])(?P<zone_h>\d\d?)(:?(?P<zone_m>\d\d))?"
_ZONE = rf"({_OFFSET}| ?(?P<zone>{'|'.join(ZONES)}))?"
_NO_RANGE = r"(?! \d+:\d\d ?-\d+(:\d\d)?$)"  # 09:00-10:00 is more often an hour than a time zone
MOMENTS = [rf"{day}({_NO_RANGE}[ T]{_CLOCK}{_ZONE})?" for day in _DAYS]
SPAN = rf"((?P<sign>-)?(?P<day>\d{{1,6}}) days?,? \+?)?{_CLOCK}"

_ANY_DAY = re.sub(r"\?P<\w+>", "", "|".join(_DAYS))
DATE = re.compile(rf"({_ANY_DAY})([ T]\d\d?:\d\d.*)?", re.IGNORECASE)
DURATION = re.compile(rf"(?=.*:.*:){SPAN}", re.IGNORECASE)  # 3:45 could be hours or minutes


def parts_of(words: Any, shapes: Any, which: Any, patterns: list[str]) -> Parts:
    """Take words apart, a shape at a time: words of one shape have their digits in one place."""
    parts: Parts = defaultdict(lambda: np.zeros(len(words), np.int32))
    layouts, layout_of = np.unique([s.replace("0", "1") for s in shapes], return_inverse=True)
    for number, layout in enumerate(layouts):
        matches = (re.fullmatch(pattern, layout, re.IGNORECASE | re.ASCII) for pattern in patterns)
        if match := next(filter(None, matches), None):
            rows = np.flatnonzero((layout_of == number)[which])
            letters = np.frombuffer("".join(words[rows].tolist()).encode(), np.uint8)
            digits = letters.reshape(len(rows), -1) - ord("0")
            parts["matched"][rows] = True
            for name, text in match.groupdict("").items():
                if text.isdigit():
                    places = MICROSECOND_PLACES if name == "fraction" else len(text)
                    worth = 10 ** np.arange(places)[::-1][: len(text)]
                    parts[name][rows] = digits[:, slice(*match.span(name))] @ worth
                elif text:
                    parts[name][rows] = MEANINGS[text.lower()]
    return parts


def as_dates(parts: Parts, day_first: bool) -> Any:
    """Times in UTC."""
    day = parts["day"] + parts["left" if day_first else "right"]
    month = parts["month"] + parts["right" if day_first else "left"]
    short_year = OLDEST_SHORT_YEAR + (parts["short_year"] - OLDEST_SHORT_YEAR) % 100
    year = np.where(parts["year"], parts["year"], short_year)
    start = np.datetime64("0000-01") + (12 * year + month - 1).astype("m8[M]")
    dates = start + (day - 1).astype("m8[D]")
    exists = (month >= 1) & (month <= 12) & (dates.astype("M8[M]") == start) & (parts["h"] <= 24)
    offset = 60 * parts["zone"] + parts["sign"] * (60 * parts["zone_h"] + parts["zone_m"])
    times = dates + _clock(parts) - offset.astype("m8[m]")
    return np.where(exists, times, np.datetime64("NaT", "us"))


def as_durations(parts: Parts) -> Any:
    """Lengths of time. A time of day is the time since midnight."""
    days = np.where(parts["sign"], -parts["day"], parts["day"])
    return days.astype("m8[D]") + _clock(parts)


def may_start_with_year(words: Any, parts: Parts) -> bool:
    """24-01-05 may. So may 24/01/05, unless the dates would then be spread over more years."""
    if not all(re.match(r"\d\d[-/](0\d|1[012])[-/]([012]\d|3[01])\b", word) for word in words):
        return False
    return "-" in words[0][:3] or bool(np.ptp(parts["left"]) <= np.ptp(parts["short_year"]))


def _clock(parts: Parts) -> Any:
    hours = np.where(parts["half"], parts["h"] % 12 + 12 * (parts["half"] - 1), parts["h"])
    seconds = (3600 * hours + 60 * parts["m"] + parts["s"]).astype("m8[s]")
    exists = parts["matched"] & (parts["m"] < 60) & (parts["s"] <= 60)
    return np.where(
        exists, seconds + parts["fraction"].astype("m8[us]"), np.timedelta64("NaT", "us")
    )
