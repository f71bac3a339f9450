"""Putting our columns beside a user's, and knowing them again."""

from collections.abc import Iterable, Mapping

import pandas as pd

from lexkit.progress import warn

FIRST, LAST = "zipf", "matched_by"
_PREFIX = "lexkit_"
_MATCHES = ("word", "lemma", "head", "")


def free_name(name: str, taken: Iterable[object]) -> str:
    used = {str(own).lower() for own in taken}
    while name in used:
        name = _PREFIX + name
    return name


def metadata_names(names: Iterable[str], ours: Iterable[str]) -> list[str]:
    """Give a prefix to the names that are ours. Spark and SQL ignore letter case, and so does this."""
    names, renamed = list(names), list[str]()
    reserved = {name.lower() for name in ours}
    for name in names:
        new = name
        while new.lower() in reserved or new in renamed or (new != name and new in names):
            new = f"meta_{new}"
        if new != name:
            warn(f"Your column {name!r} is named {new!r} in the result, which has its own.")
        renamed.append(new)
    return renamed


def with_columns(table: pd.DataFrame, added: Mapping[str, object], outdated: Iterable[str]) -> pd.DataFrame:
    """Return a table with the `added` columns, which run from `FIRST` to `LAST`. Our old ones go.

    `outdated` names further columns that an earlier call may have added.
    """
    start, theirs = _our_span(table)[0], without_ours(table, {*added, *outdated})
    prefix = ""
    while any(free_name(prefix + name, theirs.columns) != prefix + name for name in (FIRST, LAST)):
        prefix += _PREFIX
    for place, (name, values) in enumerate(added.items(), start):
        own_name = prefix + name if name in (FIRST, LAST) else free_name(name, theirs.columns)
        theirs.insert(place, own_name, values, allow_duplicates=True)
    return theirs


def without_ours(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Return a table without those of the named columns that an earlier call added."""
    start, end = _our_span(table)
    # Where a user has put a column of their own among ours, ours is the one with the prefix.
    ours = {_bare(name): name for name in sorted(table.columns[start:end], key=lambda name: len(str(name)))}
    return table.drop(columns=[ours[name] for name in names if name in ours])


def _our_span(table: pd.DataFrame) -> tuple[int, int]:
    """Our first and last columns have the same prefix, so that a user's own `zipf` begins no span."""
    names = list(map(str, table.columns))
    for end, name in reversed(list(enumerate(names))):
        first = name.removesuffix(LAST) + FIRST
        if (
            _bare(name) == LAST
            and first in names[:end]
            and table.iloc[:, end].fillna("").isin(_MATCHES).all()
        ):
            return names.index(first), end + 1
    return len(names), len(names)


def _bare(name: object) -> str:
    bare = str(name)
    while bare.startswith(_PREFIX):
        bare = bare.removeprefix(_PREFIX)
    return bare
