"""What the text of a cell looks like."""

import re
import unicodedata
from typing import Any

import numpy as np

from knnlib.tables.dates import DATE

Lines = dict[int, list[str]]  # by line number, counting from 1, and without the empty ones

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "missing", "\\n", "?"}
MISSING |= {"-", "--", "–", "—", ".", "none"}
UNITS = "$€£¥%"
YEARS = range(1800, 2101)  # whole numbers that may be years
EXACT_DIGITS = 15  # a float holds no more
CODE = re.compile(rf"0\d+|\d{{{EXACT_DIGITS}}}\d+")  # a postcode, or the number of a card
STORED = "\x1f"  # a kind of space, put before a fraction that a workbook holds as a number
UNCALCULATED = "=?"  # stands for a workbook's formula that has no stored value
# A few spellings of "unknown" may fill half a column. Of many different slips, there are fewer.
FEW_SPELLINGS, SHARE_OF_FEW, SHARE_OF_MANY = 3, 0.5, 0.1


def _number(decimal: str, group: str) -> re.Pattern[str]:
    plain = rf"(\d+([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    grouped = rf"[1-9]\d{{0,2}}(,\d\d)*([{group} '’]\d{{3}})+([{decimal}]\d*)?"
    return re.compile(rf"([-+−]?[{UNITS}]? ?|[{UNITS}] ?[-−])({plain}|{grouped}) ?[{UNITS}]?")


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # by decimal mark


def as_written(cell: Any) -> str:
    """The text of a cell, with one kind of space and one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(str(cell).split()))


def is_tidy(text: str) -> bool:
    """Whether `as_written` would surely leave it as it is. This is quick on a whole column."""
    one_space = text.isprintable() and "  " not in f" {text} "
    return one_space and unicodedata.is_normalized("NFC", text)


def are_blank(words: Any, more: list[str]) -> Any:
    """Whether each word is a usual way to say "missing", or is one of `more`. Na is sodium."""
    blanks = MISSING | {word.casefold() for word in more}
    longest = max(map(len, blanks))
    found = {word for word in words if len(word) <= longest and word.casefold() in blanks}
    found -= {"Na"} - set(more)
    return np.array([word in found for word in words] if found else np.zeros(len(words)), bool)


def looks_numeric(cell: Any) -> bool:
    return any(pattern.fullmatch(as_written(cell)) for pattern in NUMBER.values())


def looks_like_date(cell: Any) -> bool:
    return bool(DATE.fullmatch(str(cell)))


def is_spoilt(odd_counts: list[int], total: int) -> bool:
    """Whether odd cells, counted for each spelling, are few enough among `total` to be slips."""
    limit = SHARE_OF_FEW if len(odd_counts) <= FEW_SPELLINGS else SHARE_OF_MANY
    return 0 < sum(odd_counts) / total <= limit
