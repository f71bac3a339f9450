"""A user's label table, which may be a lexicon in the layout of LIWC, NRC or USAS."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.files._columns import Hints, Row, Wanted, column_key
from lexkit.files._file import MAX_WORD, File, opened
from lexkit.files._formats import _liwc
from lexkit.files._table import Skipped, cell_text, cell_values, rows_in, script_sample
from lexkit.language import Language
from lexkit.progress import warn
from lexkit.store._places import StrPath

_COLUMNS = ["line", "word", "label", "pos", "sense_id", "condition"]
_FLAGS = dict.fromkeys(["x", "true", "yes"], 1.0) | dict.fromkeys(["", "false", "no"], 0.0)
_FLAG_NAMES = {"association", "associationflag", "associated", "flag"}
_SCORE_NAMES = {"value", "score", "intensity", "weight", "emotionintensityscore"}
_USAS_TAG = r"(?:[A-Z]\d++(?:\.\d++)*+|Df)[-+%@mfnci]*+"
_USAS_TAGS = re.compile(rf"{_USAS_TAG}(?:[ /]{_USAS_TAG})*+")
_MOST = 0.9  # Published lexicons have some faulty rows.

# USAS's lexicons have the tags of Universal Dependencies, a set of their own, or those of CLAWS.
_POS_CODES = {
    "name": r"propn|pnoun|np[12dm*]*|nnps?|name|proper ?noun",
    "aux": r"aux|md|vm[k*]?",
    "noun": r"n[nd]\w{0,2}\*?|n\*",
    "verb": r"v[bdhv][0dgimnrz]\w?|v\w?\*",
    "adj": r"j[jk][rt]?|j\w?\*",
    "adv": r"r[aglrt][qrtv]{0,2}|r\w?\*",
    "prep": r"i[ifow*]",
    "det": r"art|at1?",
    "classifier": r"msr",
}


@dataclass(frozen=True)
class LabelFile:
    """`rows` has line, word, spelling, label, pos, sense_id and condition. What a row lacks is "".

    `spelling` is the word as written, if it has capitals. A row with no label says that its word has none.
    `layout` is liwc, nrc, usas or table, and `names` says what labels are called.
    """

    rows: pd.DataFrame
    skipped: Skipped
    layout: str
    names: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _LabelColumns(Wanted):
    """Beside a column of labels, a header may have a column for each label, and a lexicon may have none."""

    def is_header(self, cells: Sequence[object]) -> bool:
        if super().is_header(cells):
            return True
        texts = _texts(cells)
        is_wide = len(texts) > 2 and not any(map(str.isdecimal, texts))
        return bool(self.implied_names(cells) or (is_wide and self.word_place(cells) is not None))

    def implied_names(self, cells: Sequence[object]) -> tuple[str, ...]:
        texts = _texts(cells)
        if self.numbered or not 2 <= len(texts) <= 3 or super().is_header(cells):
            return ()
        if len(texts) == 3 and 0 <= _value(texts[2]) <= 1 and texts[1][0].isalpha():
            names = ["word", "label", "association"]
        elif _USAS_TAGS.fullmatch(texts[-1]) and (len(texts) == 2 or _pos(texts[1], self.language)):
            names = ["word", *["pos"] * (len(texts) - 2), "label"]
        else:
            return ()
        return tuple(names.pop(0) if _texts([cell]) else "" for cell in cells)

    def word_place(self, names: Sequence[object]) -> int | None:
        return next(iter(self._find("word", list(map(column_key, names)))), None)

    def _find(self, name: str, keys: list[str]) -> list[int]:
        """NRC's translations have a column for each language, such as `French Word` or `French (fr)`."""
        if (found := super()._find(name, keys)) or name != "word":
            return found
        own = rf"{column_key(self.language.name)}(simplified)?(word|{column_key(self.language.code)}(cn)?)?"
        return [place for place, key in enumerate(keys) if re.fullmatch(own, key)][:1]


def read_labels(
    path: StrPath, language: Language, name: str = "", *, hints: Hints | None = None
) -> LabelFile:
    """Read words and their labels, in the file's order. `name` is one more name for the column of labels."""
    columns = ("word", "label"), ("pos", "sense_id")
    wanted = _LabelColumns(Path(path), language, *columns, hints or Hints(), name)
    skipped, names = Skipped(wanted.path), {}
    with opened(wanted.path, language, wanted.hints.encoding) as file:
        if _liwc.is_liwc(file):
            categories, entries = _liwc.read_liwc(file)
            names = {category.label: category.name for category in categories if category.name}
            layout, rows = "liwc", _cells(entries, skipped).assign(pos="", sense_id="")
            rows = rows.explode("label").fillna({"label": ""})
        else:
            layout, rows = _table(file, wanted, skipped)
    rows = _without(rows, rows["word"].str.strip("_ ") == "", "it has no text for word", skipped)
    is_long = rows["word"].str.len() > MAX_WORD
    rows = _without(rows, is_long, f"its word has more than {MAX_WORD} characters", skipped)
    if layout == "usas" and len(rows):
        rows = _from_templates(rows, language, skipped)
    if rows.empty or (rows["label"] == "").all():
        raise InputError("\n".join([f"{path} has no rows that can be used.", *skipped.messages()]))
    skipped.warn()
    rows = rows.reindex(columns=_COLUMNS, fill_value="").astype(dict.fromkeys(_COLUMNS[1:], "str"))
    tags = {cell: _pos(cell, language) for cell in rows["pos"].unique()}
    if unknown := sorted(cell for cell, tag in tags.items() if cell.strip("*") and not tag):
        warn(f"{path}: these parts of speech are unknown, so their rows hold for any: {unknown[:10]}.")
    rows = rows.assign(pos=rows["pos"].map(tags)).reset_index(drop=True)
    return LabelFile(_normalised(rows, language), skipped, layout, names)


def _normalised(rows: pd.DataFrame, language: Language) -> pd.DataFrame:
    written, script = rows["word"], language.written_like(script_sample(rows, ["word"]))
    return rows.assign(
        word=written.map({word: script.normalize_word(word) for word in written.unique()}),
        spelling=written.where(written != written.str.lower(), ""),
    )


def _pos(cell: str, language: Language) -> str:
    """Return the tables' tags, or name or aux, joined by spaces. An unknown tag gives "", which is any."""
    code = next((tag for tag, codes in _POS_CODES.items() if re.fullmatch(codes, cell.lower())), None)
    if code in ("name", "aux"):
        return code
    tags = language.tags_in(cell if language.tag(cell) else code or cell)
    return " ".join(filter(language.tag, tags))


def _cells(rows: Iterable[Row], skipped: Skipped) -> pd.DataFrame:
    """Return each row's line and its cells, by name. Only a list is not made text."""
    records = []
    for line, names, cells, problem, *_ in rows:
        if problem:
            skipped.add(problem, [line])
            continue
        texts = (cell if isinstance(cell, list) else cell_text(cell, skipped.path, line) for cell in cells)
        records.append({**dict(zip(names, texts, strict=True)), "line": line})
    return pd.DataFrame(records, columns=None if records else ["line", *_liwc.NAMES], dtype=object)


def _table(file: File, wanted: _LabelColumns, skipped: Skipped) -> tuple[str, pd.DataFrame]:
    """Return the layout, and a row for each label. Other columns have their names after an `=`."""
    headers: dict[tuple[str, ...], tuple[str, ...]] = {}
    rows = _cells(_renamed(rows_in(file, wanted), wanted, headers), skipped).fillna("")
    header = next(iter(headers), ())
    if "word" not in rows:
        raise wanted.absent(header)
    if rows.empty:
        return "table", rows
    rows = rows.assign(**{name: "" for name in wanted.optional if name not in rows})
    for name in rows.columns.drop(["line", "label"], errors="ignore"):
        rows[name] = [
            cell_text(cell, file.path, 0) if isinstance(cell, list) else cell for cell in rows[name]
        ]
    keys = set(map(column_key, header))
    if "label" not in rows:
        return "liwc" if "dicterm" in keys else "nrc", _from_wide(rows, wanted, header)
    rows["label"] = [
        [cell_text(label, file.path, line) for label in cell_values(cell, "label")]
        for line, cell in zip(rows["line"], rows["label"], strict=True)
    ]
    rows = rows.explode("label", ignore_index=True)
    rows = _without(rows, rows["label"].str.strip("_ ") == "", "it has no text for label", skipped)
    if rows.empty:
        return "table", rows
    if "semantictags" in keys or _has_usas_tags(rows["label"]):
        return "usas", rows.assign(label=rows["label"].str.split()).explode("label", ignore_index=True)
    if column := _flag_column(rows):
        return "nrc", rows.assign(label=rows["label"].where(_holds(rows, column, file.path), ""))
    return "table", rows


def _renamed(
    rows: Iterable[Row], wanted: _LabelColumns, headers: dict[tuple[str, ...], tuple[str, ...]]
) -> Iterator[Row]:
    """Give the wanted columns our names. `headers` collects the file's, with what became of them."""
    for row in rows:
        if not row.problem and row.names not in headers:
            if not headers:
                wanted.warn_of_absent_hints(row.names)
            places = wanted.places(row.names) or {}
            ours = {wanted.word_place(row.names): "word"} | {place: name for name, place in places.items()}
            headers[row.names] = tuple(ours.get(at, f"={name}") for at, name in enumerate(row.names))
        yield row._replace(names=headers.get(row.names, ()))


def _has_usas_tags(labels: pd.Series) -> bool:
    """Levels such as B2 look like them, but have no subdivision, sign or second tag."""
    tags = [label for label in labels.tolist() if _USAS_TAGS.fullmatch(label)]
    return len(tags) > _MOST * len(labels) and not all(map(str.isalnum, tags))


def _flag_column(rows: pd.DataFrame) -> str | None:
    """Return the column that says whether a row's label holds. A score of 0 may be a neutral word's."""
    labels = rows["label"].nunique()
    has_every_pair = labels > 1 and len(rows) > _MOST * rows["word"].nunique() * labels
    for column in _other_columns(rows):
        key, values = column_key(column), _values(rows[column])
        signs = [key in _SCORE_NAMES and (values >= 0).all(), values.isin([0, 1]).all(), has_every_pair]
        if key in _FLAG_NAMES or sum(map(bool, signs)) > 1:
            return column
    return None


def _from_wide(rows: pd.DataFrame, wanted: Wanted, header: Sequence[str]) -> pd.DataFrame:
    """Each column of mostly 0 and 1 is a label. Every word also gets a row with none."""
    parts, rows = [], rows[rows["word"] != "NO TRANSLATION"]
    for column in _other_columns(rows):
        if _values(rows.loc[rows[column] != "", column]).isin([0, 1]).mean() >= 0.5:
            parts.append(rows[_holds(rows, column, wanted.path)].assign(label=column[1:]))
    if not parts:
        raise InputError(
            f"{wanted.absent(header)} A column for each label may hold 0 and 1, but not ratings."
        )
    return pd.concat([*parts, rows.assign(label="")]).sort_index(kind="stable")


def _other_columns(rows: pd.DataFrame) -> list[str]:
    return [name for name in rows.columns if name.startswith("=") and name[1:] and rows[name].any()]


def _holds(rows: pd.DataFrame, column: str, path: Path) -> pd.Series:
    values = _values(rows[column])
    if len(wrong := rows.loc[~(values >= 0), ["line", column]]):
        line, cell = wrong.iloc[0]
        raise InputError(f"{path}, line {line}: {column[1:]} is {cell!r}. Write 0, 1 or a score above 0.")
    return values > 0


def _values(cells: pd.Series) -> pd.Series:
    return cells.map({cell: _value(cell) for cell in cells.unique()}).astype(float)


def _value(cell: str) -> float:
    """Return the number that a flag or a score stands for, or NaN."""
    try:
        return float(_FLAGS.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return math.nan


def _from_templates(rows: pd.DataFrame, language: Language, skipped: Skipped) -> pd.DataFrame:
    """`turn*_VERB {PRON} on_ADV` becomes `turn* on`, with its first word's tag. Braces mean optional."""
    words, tags = [], []
    for template, tag in zip(rows["word"], rows["pos"], strict=True):
        slots = [slot.rpartition("_") for slot in template.split() if not slot.startswith("{")]
        is_template = len(slots) > 1 and all(mark for _, mark, _ in slots)
        words.append(language.join(word for word, _, _ in slots) if is_template else template)
        tags.append(slots[0][2] if is_template else tag)
    rows = rows.assign(word=words, pos=tags)
    is_open = rows["word"].str.contains(r"(?:^| )\*|\*[^ ]")
    return _without(rows, is_open, "it has a * that is not at the end of a word", skipped)


def _without(rows: pd.DataFrame, unusable: pd.Series, reason: str, skipped: Skipped) -> pd.DataFrame:
    skipped.add(reason, rows["line"][unusable.to_numpy(bool)].unique().tolist())
    return rows[~unusable.to_numpy(bool)]


def _texts(cells: Sequence[object]) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]
