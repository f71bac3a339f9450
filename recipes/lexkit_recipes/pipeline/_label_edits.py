"""Adding and removing labels, in their own table and in every other that repeats them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from lexkit.dataset._columns import is_in
from lexkit.dataset._schema import CORRECTIONS_SOURCE, is_built_in, schema_of
from lexkit.store._manifest import Json
from lexkit_recipes.readers._cilin import parent_code

_CATEGORY_LEVELS = 4  # below which come the lines of `synonym_groups`


class Correction(NamedTuple):
    line: int
    word: str
    table: str
    action: str
    label: str
    sense_id: str  # "" for the whole word

    def row(self, **cells: object) -> Json:
        return {"word": self.word, "label": self.label, "source": CORRECTIONS_SOURCE, **cells}


class NoMatchError(Exception):
    """A correction names something that the dataset lacks. The message says what."""


class LabelEditor:
    """Holds the rows of some `words` as lists, so that an edit costs no pass through a table."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], words: pd.Series) -> None:
        self._tables, self._words = tables, words.drop_duplicates()
        self._original = cache(self._read)
        self._edited = defaultdict[str, dict[str, list[Json]]](dict)
        self._cleared: set[str] = set()  # the senses whose lexname was removed
        self._usual = cache(self._usual_of)

    def has(self, table: str) -> bool:
        return table in self._tables and is_built_in(table, self._tables[table].columns)

    def rows(self, table: str, word: str) -> list[Json]:
        return self._edited[table].get(word, self._original(table).get(word, []))

    def apply(self, corrections: Iterable[Correction]) -> tuple[list[Correction], list[tuple[int, str]]]:
        """Return the corrections to store, and the line and the reason of each that changed no table.

        The file's order does not matter: a sense's rows refine its word's, and removals come first.
        """
        distinct = {own[1:]: own for own in corrections}.values()
        stored, idle, pieces = [], [], defaultdict(list)
        for own in sorted(distinct, key=lambda own: (bool(own.sense_id), own.action == "add")):
            if own.table == "morphemes":
                pieces[own.word].append(own)
                continue
            stored.append(own)
            if not self._edit(own):
                idle.append((own.line, self._why_idle(own)))
        for group in pieces.values():
            try:
                self._segment(group)
                stored += group
            except NoMatchError as problem:
                idle += [(own.line, f"{problem} The row is skipped.") for own in group]
        return stored, idle

    def changed_words(self) -> dict[str, set[str]]:
        return {table: set(edited) for table, edited in self._edited.items() if edited}

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that have changed."""
        tables = {}
        for name, words in self.changed_words().items():
            others = self._tables[name][~is_in(self._tables[name]["word"], words)]
            rows = pd.DataFrame([row for own in self._edited[name].values() for row in own])
            tables[name] = pd.concat([others, rows.dropna(axis="columns", how="all")], ignore_index=True)
        return tables

    def _read(self, table: str) -> dict[str, list[Json]]:
        by_word = defaultdict[str, list[Json]](list)
        if (rows := self._tables.get(table)) is not None:
            if table != "senses" and "sense_id" not in schema_of(table, rows.columns).columns.names:
                rows = rows.drop(columns="sense_id", errors="ignore")  # A draft may have more than is stored.
            rows = rows[is_in(rows["word"], self._words)]
            for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
                by_word[row["word"]].append(row)
        return by_word

    def _set(self, table: str, word: str, rows: list[Json]) -> bool:
        """Give a word these rows, and say whether they are a change."""
        if rows == self.rows(table, word):
            return False
        self._edited[table][word] = rows
        return True

    def _why_idle(self, own: Correction) -> str:
        owner = repr(own.sense_id or own.word)
        if own.action == "add":
            return f"{owner} already has {own.label} in {own.table}."
        labels = dict.fromkeys(row["label"] for row in self._original(own.table).get(own.word, []))
        others = "" if own.sense_id else f" It has {', '.join(labels) or 'no label there'}."
        return f"no source gives {owner} {own.label} in {own.table}, so it is only never predicted.{others}"

    def _edit(self, own: Correction) -> bool:
        if own.table == "lexnames":
            return self._edit_sense_lexname(own) if own.sense_id else self._edit_lexnames(own)
        if own.table == "categories":
            return self._add_category(own) if own.action == "add" else self._remove_category(own)
        return self._add(own) if own.action == "add" else self._remove(own)

    def _add(self, own: Correction) -> bool:
        rows = self.rows(own.table, own.word)
        holders = {row.get("sense_id") or row.get("pos") for row in rows if row["label"] == own.label}
        if None in holders or own.sense_id in holders or (holders and own.table in ("lexnames", "pos")):
            return False
        return self._set(own.table, own.word, [*rows, own.row(sense_id=own.sense_id or None)])

    def _remove(self, own: Correction) -> bool:
        kept = []
        for row in self.rows(own.table, own.word):
            if row["label"] != own.label:
                kept.append(row)
            elif own.sense_id:  # A label of the whole word stays with its other senses.
                senses = [row] if row.get("sense_id") else self.rows("senses", own.word)
                others = [sense["sense_id"] for sense in senses if sense["sense_id"] != own.sense_id]
                kept += [row | {"sense_id": sense_id} for sense_id in others]
        return self._set(own.table, own.word, kept)

    def _edit_lexnames(self, own: Correction) -> bool:
        """An added lexname takes the place of a removed one in the senses of its part of speech."""
        senses = self.rows("senses", own.word)
        if own.action == "remove":
            cleared = {sense["sense_id"] for sense in senses if sense["lexname"] == own.label}
            self._cleared |= cleared
            return self._set_lexname(own.word, cleared, "") | self._remove(own)
        fitting = {sense["sense_id"] for sense in senses if own.label.startswith(f"{sense['pos']}.")}
        vacant = fitting & self._cleared
        self._cleared -= vacant
        return self._set_lexname(own.word, vacant, own.label) | self._add(own)

    def _edit_sense_lexname(self, own: Correction) -> bool:
        """A sense has one lexname, and its word has those of all its senses."""
        old = next(row["lexname"] for row in self.rows("senses", own.word) if row["sense_id"] == own.sense_id)
        if (old == own.label) == (own.action == "add"):
            return False
        self._set_lexname(own.word, {own.sense_id}, own.label if own.action == "add" else "")
        if all(sense["lexname"] != old for sense in self.rows("senses", own.word)):
            self._remove(own._replace(label=old, sense_id=""))
        if own.action == "add":
            self._add(own._replace(sense_id=""))
        return True

    def _set_lexname(self, word: str, sense_ids: set[str], lexname: str) -> bool:
        senses = self.rows("senses", word)
        rows = [sense | {"lexname": lexname} if sense["sense_id"] in sense_ids else sense for sense in senses]
        return self._set("senses", word, rows)

    def _add_category(self, own: Correction) -> bool:
        path, rows = _path(own.label), self.rows("categories", own.word)
        known = {row["label"] for row in rows}
        levels = enumerate(path[:_CATEGORY_LEVELS], 1)
        added = [own.row(label=code, level=level) for level, code in levels if code not in known]
        lines = self._lines(own.word)
        is_new_line = len(path) > _CATEGORY_LEVELS and all(row["group"] != own.label for row in lines)
        if is_new_line and self.has("synonym_groups"):
            mark = self._usual("synonym_groups", "group")["mark"].get(own.label, "@")
            lines = [*lines, {"word": own.word, "group": own.label, "mark": mark}]
        return self._set("categories", own.word, rows + added) | self._set_lines(own.word, lines)

    def _remove_category(self, own: Correction) -> bool:
        """Those below it go too, and so do those above it that then lead to nothing."""
        rows, lines = self.rows("categories", own.word), self._lines(own.word)
        before = {row["label"] for row in rows} | {row["group"] for row in lines}
        if own.label not in before:
            return False
        codes = {code for code in before if not code.startswith(own.label)}
        for above in reversed(_path(own.label)):
            if above not in map(parent_code, codes):
                codes.discard(above)
        self._set("categories", own.word, [row for row in rows if row["label"] in codes])
        self._set_lines(own.word, [row for row in lines if row["group"] in codes])
        return True

    def _lines(self, word: str) -> list[Json]:
        return self.rows("synonym_groups", word) if self.has("synonym_groups") else []

    def _set_lines(self, word: str, lines: list[Json]) -> bool:
        return self.has("synonym_groups") and self._set("synonym_groups", word, lines)

    def _segment(self, corrections: Sequence[Correction]) -> None:
        """Apply all the corrections of one word's morphemes, which must still spell it."""
        word = corrections[0].word
        old = {row["label"]: row for row in self.rows("morphemes", word)}
        added = {own.label: own.row() for own in corrections if own.action == "add"}
        removed = {own.label for own in corrections if own.action == "remove"}
        if absent := sorted(removed - old.keys()):
            raise NoMatchError(f"{word!r} has no morpheme {absent[0]!r}; it has {' + '.join(old)}.")
        rows = {piece: row for piece, row in (added | old).items() if piece not in removed}
        pieces = _spelling(word, list(rows))
        if not pieces or set(pieces) != rows.keys():
            raise NoMatchError(
                f"the morphemes {', '.join(rows) or 'that are left'} do not spell {word!r}. "
                "Remove the wrong ones and add those that take their place."
            )
        self._set("morphemes", word, [rows[piece] | {"position": at} for at, piece in enumerate(pieces)])
        if self.has("morphology"):
            self._set("morphology", word, self._analysis(word, pieces))
        if self.has("word_parts"):
            self._set("word_parts", word, self._word_parts(word, pieces) if len(pieces) > 1 else [])

    def _word_parts(self, word: str, pieces: list[str]) -> list[Json]:
        """The user's parts are certain. One that the word had before keeps its meaning."""
        known = {
            row["surface"]: row for table in ("morphology", "word_parts") for row in self.rows(table, word)
        }
        rows = [known.get(piece) or {"word": word, "surface": piece, "canonical": piece} for piece in pieces]
        return [row | {"position": place, "confidence": 1.0} for place, row in enumerate(rows)]

    def _analysis(self, word: str, pieces: list[str]) -> list[Json]:
        """A new piece has the kind that it has in other words, and the longest is a root if no other is."""
        old = {row["surface"]: row for row in self.rows("morphology", word)}
        kinds = self._usual("morphology", "surface")["kind"]
        rows = [
            old.get(piece)
            or {"word": word, "surface": piece, "canonical": piece, "kind": kinds.get(piece, "root")}
            for piece in pieces
        ]
        rows = [row | {"position": place} for place, row in enumerate(rows)]
        if all(row["kind"] != "root" for row in rows):
            max(rows, key=lambda row: len(row["surface"]))["kind"] = "root"
        return rows

    def _usual_of(self, table: str, key: str) -> pd.DataFrame:
        """Return, by each value of the column `key`, the commonest of its marks or kinds."""
        counts = self._tables[table].filter([key, "mark", "kind"]).value_counts().reset_index()
        return counts.drop_duplicates(key).set_index(key)


def _path(code: str) -> list[str]:
    """Return the categories from the top down to this one."""
    return [*_path(parent_code(code)), code] if code else []


def _spelling(word: str, pieces: list[str]) -> list[str] | None:
    """Return the pieces that spell a word, in order. Of several ways, the one that uses the most is taken."""
    best: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        for piece in pieces if start in best else ():
            end, way = start + len(piece), [*best[start], piece]
            if word.startswith(piece, start) and len(set(way)) > len(set(best.get(end, ()))):
                best[end] = way
    return best.get(len(word))
