"""From a file to its lines of cells, and the rules by which it is written."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

from knnlib.tables.cells import Lines, looks_numeric
from knnlib.tables.names import most_names
from knnlib.tables.workbook import check_size, read_sheet

Source = str | PathLike[str] | IO[Any]

MAX_BYTES = 100_000_000
TOP_LINES = 100  # enough to show a file's layout
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16"]
LEGACY = ["cp1252", "gb18030", "cp932", "cp949", "big5"]  # any more, and Western text is mistaken
UNREADABLE = (".xls", ".ods", ".numbers", ".json", ".zip", ".gz", ".parquet")
NOT_TEXT = (
    "The file is not text in a known encoding, nor an unlocked xlsx workbook. Name its encoding, "
    "as in encoding='latin-1', or save it as CSV UTF-8."
)
UNSPLIT = re.compile(r"[;|\t]|^[-\d.e]+( +[-\d.e]+)+$")
# Spaces are the last resort, but better than a separator that leaves cells stuck together.
TRUST_IN_SPACES, TRUST_IF_UNSPLIT = 0.6, 0.5


@dataclass
class Rules:
    """What the keywords said and what reading settled, as plain data for a table's `attrs`."""

    binding: bool = False  # keywords must be obeyed, but an earlier file's rules only settle doubts
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    unnamed_columns: int = 0  # how many there are, in a file without a header
    marks: list[str] = field(default_factory=list)  # the decimal marks in use
    day_first: list[bool] = field(default_factory=list)  # the orders of day and month in use
    missing: list[str] = field(default_factory=list)
    missing_in: dict[str, list[str]] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    # Each column of words, with those of its words that would elsewhere be blanks.
    categories: dict[str, list[str]] = field(default_factory=dict)


class File:
    """A sheet, or text in UTF-8. Any `names` that its header should have help to split it."""

    def __init__(
        self, source: Source, rules: Rules, skip: Iterable[int] = (), names: Iterable[str] = ()
    ) -> None:
        self.rules, self.skip, self.data, self.separator = rules, set(skip), b"", ""
        self.notes: list[str] = []
        self.sheet: Lines = {}
        raw = _contents(source)
        if isinstance(raw, bytes) and raw.startswith(b"PK\3\4"):  # as every zip archive does
            self.sheet = read_sheet(raw, rules.sheet, rules.binding, self.notes)
            rules.separator = None
        elif raw:
            data = raw.encode() if isinstance(raw, str) else _in_utf8(raw, rules, self.notes)
            data = data.removeprefix(codecs.BOM_UTF8)
            if b"\r" in data:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if b"\0" in data:
                raise ValueError(NOT_TEXT)
            self.separator = rules.separator = _separator(data, rules, set(names))
            self.data = _tidied(data, self.separator)
        self.top = dict(islice(self.lines(), TOP_LINES))
        if not self.top:
            raise ValueError("The file is empty.")

    def lines(self, start: int = 1) -> Iterator[tuple[int, list[str]]]:
        lines = _split(self.data, self.separator, True) if self.data else self.sheet.items()
        return ((n, row) for n, row in lines if n >= start and n not in self.skip)


def _contents(source: Source) -> bytes | str:
    if not isinstance(source, str | PathLike):
        raw = source.read(MAX_BYTES + 1)
        check_size(len(raw), MAX_BYTES, "bytes")
        return raw
    if re.match(r"\w\w+://", str(source)):
        raise ValueError(f"{source} is a web address. Download the file, and give its path.")
    path = Path(source).expanduser()
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    if path.suffix.lower() in UNREADABLE:
        raise ValueError(f"{path.name} is of a kind that cannot be read. Save it as CSV or xlsx.")
    return path.read_bytes()


def _in_utf8(raw: bytes, rules: Rules, notes: list[str]) -> bytes:
    import chardet

    encoding = rules.encoding
    if not rules.binding or not encoding:
        likely = UNICODE + ([encoding] if encoding else LEGACY)
        options: dict[str, Any] = {"compat_names": False, "no_match_encoding": None}
        found = chardet.detect(raw, max_bytes=len(raw), include_encodings=likely, **options)
        encoding = found["encoding"]
        if encoding in ("ascii", "utf-8"):
            return raw
        if not encoding:
            raise ValueError(NOT_TEXT)
        if not encoding.startswith("utf"):
            rules.encoding = encoding
            notes.append(f"Read as {encoding}. If letters look wrong, pass encoding=.")
    try:
        return raw.decode(encoding).encode()
    except UnicodeError as error:
        raise ValueError(NOT_TEXT) from error


def _tidied(data: bytes, separator: str) -> bytes:
    """Without the spaces that are no part of any cell, but that would upset a parser."""
    if separator == " ":
        return b"\n".join(b" ".join(line.split()) for line in io.BytesIO(data))
    after_quote = f'" +(?={re.escape(separator)}|\n|$)'
    return re.sub(after_quote.encode(), b'"', data) if b'" ' in data else data


def _split(data: bytes, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    text = map(bytes.decode, io.BytesIO(data))
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
    start, usual_limit = 1, csv.field_size_limit(MAX_BYTES)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f'Line {start} has a " that is not closed, or is astray.') from error
    finally:
        csv.field_size_limit(usual_limit)


def _separator(data: bytes, rules: Rules, names: set[str]) -> str:
    """The one that reveals the names, or else gives most lines the same number of cells."""
    if rules.binding and rules.separator:
        return rules.separator
    top = b"".join(islice(io.BytesIO(data), TOP_LINES))

    def fitness(separator: str) -> float:
        lines = dict(_split(_tidied(top, separator), separator, False))
        if found := most_names(lines, names)[0]:
            return 1 + found  # better than any agreement
        rows = lines.values()
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        agreement = max(widths.values()) / len(rows)
        if separator == " ":
            return TRUST_IN_SPACES * agreement
        stuck = [c for row in rows for c in row if UNSPLIT.search(c) and not looks_numeric(c)]
        is_unsplit = 2 * len(stuck) >= len(rows)
        return TRUST_IF_UNSPLIT * agreement if is_unsplit else agreement

    return max((rules.separator or "") + "\t;,| ", key=fitness)
