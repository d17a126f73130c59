"""Finding a column by a name that someone typed."""

import difflib
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from knnlib.inputs.columns import category_name

NAMES_SHOWN = 40  # more would bury the message


def folded(text: Any) -> str:
    """Text without the differences that nobody means: letter case, spaces, forms of a letter."""
    return "".join(unicodedata.normalize("NFKC", category_name(text)).casefold().split())


def most_names(lines: Mapping[int, list[str]], names: set[str]) -> tuple[int, int]:
    """How many of these folded names the best line has, and its number."""
    most, best = 0, 0
    for number, row in lines.items():
        if most == len(names):  # no later line could do better
            break
        if (found := len(names & set(map(folded, row)))) > most:
            most, best = found, number
    return most, best


def find_column(names: list[Any], name: Any, taken: Collection[Any] = ()) -> Any:
    """The table's own spelling of a column's name. Those that are `taken` are other columns."""
    if name in names:
        return name
    alike = [other for other in names if folded(other) == folded(name) and other not in taken]
    if len(alike) == 1:
        return alike[0]
    spelling = {folded(other): other for other in names}
    guesses = difflib.get_close_matches(folded(name), spelling, 1)
    guesses += [other for other in spelling if folded(name) in other]
    hint = f"Did you mean {spelling[guesses[0]]!r}? " if guesses else ""
    shown = names[:NAMES_SHOWN]
    raise ValueError(f"The table has no column {name!r}. {hint}Its columns are {shown}.")
