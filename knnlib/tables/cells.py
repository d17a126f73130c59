"""From the text of a column's cells to numbers, dates, booleans or text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.display.progress import progress
from knnlib.inputs.columns import category_name
from knnlib.inputs.limits import WHOLE_LIMIT

Cell = str | int | float  # only a workbook has cells that are numbers already

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "missing", "\\n", "?"}
MISSING |= {"-", "--", "–", "—", ".", "none"}
REAL_AMONG_WORDS = {"none"}  # as in none, mild, severe

UNITS = "$€£¥%"


def _number(decimal: str, group: str) -> re.Pattern[str]:
    plain = rf"(\d+[{decimal}]?\d*|[{decimal}]\d+)([eE][-+]?\d+)?"
    grouped = rf"[1-9]\d{{0,2}}(,\d\d)*([{group} '’]\d{{3}})+([{decimal}]\d*)?"
    return re.compile(rf"[-+−]?[{UNITS}]? ?[-−]?({plain}|{grouped}) ?[{UNITS}]?")


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}
TO_PYTHON = {
    mark: str.maketrans({**dict.fromkeys(f".,'’ {UNITS}"), mark: ".", "−": "-"}) for mark in NUMBER
}
CODE = re.compile(r"0\d+|\d{16,}")  # a postcode or a card number would not survive as a number

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"([ T]\d\d?:\d\d.*)?"
EITHER_ORDER = re.compile(rf"(\d\d?)(?:[-/](\d\d?)[-/](?:\d\d)?|\.(\d\d?)\.\d\d)\d\d{_TIME}")
DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[- ]{_MONTH}[- ,]+(\d\d)?\d\d|"
    rf"{_MONTH} \d\d?,? \d{{4}}){_TIME}",
    re.IGNORECASE,
)


def as_written(cell: Cell) -> str:
    """The text of a cell, with one kind of space and one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(category_name(cell).split()))


def looks_numeric(cell: Cell) -> bool:
    return any(pattern.fullmatch(as_written(cell)) for pattern in NUMBER.values())


def looks_like_date(cell: Cell) -> bool:
    return bool(DATE.fullmatch(str(cell)) or EITHER_ORDER.fullmatch(str(cell)))


def is_spoilt(odd_counts: list[int], total: int) -> bool:
    """Whether odd cells, counted for each spelling, are few enough among `total` to be slips."""
    return 0 < sum(odd_counts) / total <= (0.5 if len(odd_counts) <= 3 else 0.1)


@dataclass
class Spelling:
    """What is known about how this file writes its values."""

    missing: list[str]
    decimal: str | None
    day_first: bool | None
    separator: str | None

    def __post_init__(self) -> None:
        self.blanks = MISSING | {word.casefold() for word in self.missing}

    def is_missing(self, word: str) -> bool:
        """Whether a cell, `as_written`, is blank."""
        return word.casefold() in self.blanks and word != "Na"  # which is sodium


class Column:
    """One column. Each distinct cell is examined once, however often it occurs."""

    def __init__(self, name: str, cells: Sequence[Cell], lines: list[int], spelling: Spelling):
        self.name, self.cells, self.lines, self.spelling = name, cells, lines, spelling
        self.counts = Counter(cells)
        self.written = {cell: as_written(cell) for cell in self.counts}
        self.known = {c: w for c, w in self.written.items() if not spelling.is_missing(w)}
        # For each decimal mark, the cells that cannot be read with it.
        self.misfits = {
            mark: [c for c, w in self.known.items() if isinstance(c, str) and not match(w)]
            for mark in spelling.decimal or NUMBER
            for match in [NUMBER[mark].fullmatch]
        }
        self.marks = [mark for mark, cells in self.misfits.items() if not cells]

    def refusal(self, cell: Cell, problem: str) -> ValueError:
        line = self.lines[self.cells.index(cell)]
        return ValueError(f"Line {line}, column {self.name!r}: {cell!r} {problem}")

    def series(self, values: Mapping[Cell, Any], dtype: Any = None) -> Any:
        import pandas as pd

        return pd.Series([*map(values.get, self.cells)], dtype=dtype)

    def verbatim(self) -> Any:
        blank = ["", *self.spelling.missing]
        return self.series({c: w for c, w in self.written.items() if w not in blank}, "category")

    def typed(self, marks_elsewhere: set[str], notes: list[str]) -> Any:
        if self.marks:
            if not self._holds_codes():
                return self._numbers(marks_elsewhere, notes)
            notes.append(
                f"Column {self.name!r} has leading zeros or very long numbers: kept as text."
            )
            return self.series(self.known, "category")
        if {word.casefold() for word in self.known.values()} <= {"true", "false"}:
            truths = {cell: word.casefold() == "true" for cell, word in self.known.items()}
            return self.series(truths, bool if len(truths) == len(self.counts) else "boolean")
        not_dates = [cell for cell, word in self.known.items() if not looks_like_date(word)]
        if not not_dates:
            return self._dates(notes)
        total = sum(self.counts[cell] for cell in self.known)
        for kind, odd in (("number", min(self.misfits.values(), key=len)), ("date", not_dates)):
            odd_counts = [self.counts[cell] for cell in odd]
            if is_spoilt(odd_counts, total):
                raise self._spoilt(odd[0], kind)
            if sum(odd_counts) / total <= 0.5:
                notes.append(f"Column {self.name!r} mixes {kind}s with words: kept as text.")
        if "NA" in self.counts and all(len(w) <= 4 and w.isupper() for w in self.known.values()):
            notes.append(f"In column {self.name!r}, NA is read as missing. If not, pass text=.")
        real = REAL_AMONG_WORDS | ({"-"} if "+" in self.counts else set())
        real -= {word.casefold() for word in self.spelling.missing}
        return self.series(
            self.known | {c: w for c, w in self.written.items() if w.casefold() in real}
        )

    def _holds_codes(self) -> bool:
        words = self.known.values()
        return all(map(str.isdigit, words)) and any(map(CODE.fullmatch, words))

    def _spoilt(self, cell: Cell, kind: str) -> ValueError:
        return self.refusal(
            cell,
            f"is not a {kind} like the rest of its column. Mend it, or pass missing=[{cell!r}] to "
            f"treat it as blank, text=[{self.name!r}] to read the column as categories, or "
            f"skip=[{self.lines[self.cells.index(cell)]}] to leave out the line.",
        )

    def _numbers(self, marks_elsewhere: set[str], notes: list[str]) -> Any:
        texts = {cell: word for cell, word in self.known.items() if isinstance(cell, str)}
        everything, mark = "".join(texts.values()), self.marks[0]
        if len(self.marks) == 2 and ("," in everything or "." in everything):
            # 1,234 or 1.234, and nothing in this column to say which mark is the decimal one.
            usual = self.spelling.separator == "," or (
                self.spelling.separator != ";" and "," not in everything
            )
            if self.spelling.separator == "," and "," in marks_elsewhere:
                marks_elsewhere = {".", ","}  # "1,2" may be a list of answers, so it proves nothing
            if len(marks_elsewhere) != 1 and (marks_elsewhere or not usual):
                cell = next(cell for cell, word in texts.items() if "," in word or "." in word)
                raise self.refusal(cell, "can be read two ways. Pass decimal='.' or decimal=','.")
            mark = min(marks_elsewhere or ".")
        if mark == self.spelling.separator and not self.spelling.decimal:
            notes.append(f"Column {self.name!r} is read with decimal commas. If not, pass text=.")
        if units := [unit for unit in UNITS if unit in everything]:
            for cell, word in texts.items():
                if units[0] not in word and (len(units) > 1 or units == ["%"]):
                    raise self._spoilt(cell, f"number with {units[0]}")
            notes.append(f"Column {self.name!r} is read as numbers, without its {units[0]} signs.")
        values = {cell: cell for cell in self.known} | {
            cell: float(word.translate(TO_PYTHON[mark])) for cell, word in texts.items()
        }
        numbers = self.series(values, float)
        codes = [word for word in self.spelling.missing if NUMBER[mark].fullmatch(word)]
        numbers = numbers.mask(numbers.isin([float(c.translate(TO_PYTHON[mark])) for c in codes]))
        whole = (abs(numbers) < WHOLE_LIMIT).all() and (numbers % 1 == 0).all()
        return numbers.astype(np.int64) if whole else numbers

    def _dates(self, notes: list[str]) -> Any:
        import pandas as pd

        either = {c: m for c, word in self.known.items() if (m := EITHER_ORDER.fullmatch(word))}
        day_first = self.spelling.day_first
        if day_first is None and either:
            day_first = any(int(m[1]) > 12 or m[3] for m in either.values())  # dots mean day first
            if not day_first and all(int(m[2]) <= 12 for m in either.values()):
                raise self.refusal(
                    next(iter(either)), "can be read two ways. Pass day_first=True or False."
                )
        words = dict(self.known)
        for cell, m in either.items():  # put the month first, as pandas expects
            first, second = m[1], m[2] or m[3]
            day, month = (first, second) if day_first else (second, first)
            rest = words[cell][len(first) + len(second) + 2 :]
            words[cell] = f"{month}/{day}/{rest}" if int(month) <= 12 else "no such month"
        dates = pd.to_datetime([*words.values()], format="mixed", errors="coerce", utc=True)
        if dates.hasnans:
            raise self._spoilt([*words][dates.isna().argmax()], "date")
        if not all(re.search(r"\d{4}", word) for word in words.values()):
            years = f"{dates.year.min()} to {dates.year.max()}"
            notes.append(f"Column {self.name!r} has two-digit years, which are read as {years}.")
        return self.series(dict(zip(words, dates.tz_localize(None), strict=True)), "datetime64[us]")


def typed_columns(
    cells: Mapping[str, Sequence[Cell]],
    lines: list[int],
    spelling: Spelling,
    text: list[str],
    notes: list[str],
) -> dict[str, Any]:
    """A Series for each column. One error names every column that could not be read."""
    columns, typed, problems = [], {}, []
    with progress(2 * len(cells), "Reading") as advance:
        for name in cells:
            columns.append(Column(name, cells[name], lines, spelling))
            advance(1)
        marks = {c.marks[0] for c in columns if len(c.marks) == 1 and c.name not in text}
        for column in columns:
            try:
                as_text = column.name in text
                typed[column.name] = column.verbatim() if as_text else column.typed(marks, notes)
            except ValueError as problem:
                problems.append(str(problem))
            advance(1)
    if problems:
        raise ValueError("\n".join(problems[:5]))
    return typed
