"""How a file is written: what the keywords said, and what reading it settled."""

from dataclasses import dataclass, field


@dataclass
class Rules:
    """Plain data, so that it can travel in a table's `attrs`."""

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
