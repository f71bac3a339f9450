"""Finding the columns of a user's table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexkit._errors import InputError
from lexkit.language import Language
from lexkit.progress import warn

# What people call each column. A name after a slash counts only where none before it is there.
_OTHER_NAMES = {
    "word": "words headword lemma term 词 詞 词语 詞語 词条 詞條 词目 单词 "
    "/ ci zi front expression vocab vocabulary simplified hanzi 字 成语 成語 词汇 詞彙 生词 字詞名 "
    "/ dicterm mwetemplate targetword",
    "definition": "definitions gloss glosses meaning meanings 释义 釋義 解释 解釋 定义 "
    "/ def defs defn explanation back 意思 含义 定義 / description / translation translations 翻译 翻譯",
    "pos": "partofspeech wordclass 词性 詞性 / upos postag / xpos / speechpart wordtype",
    "label": "labels category tag tags 标签 类别 "
    "/ semantictags emotion affectcategory affectdimension / sentiment",
    "query": "queries description descriptions definition definitions 描述",
    "sense_id": "senseid sensekey",
    "table": "tables labeltable",
    "action": "actions operation",
    "text": "texts 文本 正文",
}
_RANKS = {name: [[name], *map(str.split, others.split("/"))] for name, others in _OTHER_NAMES.items()}
ENTRY_COLUMNS = ("word", "definition", "pos")
WORDNET_POS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv", "c": "conj", "p": "prep"}
# The names that mark the header of a dictionary. These three are likelier to be among its words.
_PLAIN_WORDS = ("text", "table", "action")
_NAMES = {name for own, ranks in _RANKS.items() if own not in _PLAIN_WORDS for rank in ranks for name in rank}


class Row(NamedTuple):
    """`problem` says why a row cannot be used. `language` and `usage` are its definition's, if stated."""

    line: int
    names: tuple[str, ...] = ()
    cells: Sequence[object] = ()
    problem: str | None = None
    language: str = ""
    usage: str = ""  # labels joined by "; "


@dataclass(frozen=True)
class Hints:
    """What a user has said of their files. `columns` maps lexkit's names to theirs, or to numbers from 1."""

    columns: Mapping[str, str | int] = field(default_factory=dict)
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.columns if name not in _OTHER_NAMES]:
            raise InputError(
                f"--columns cannot map {unknown[0]!r}. It maps {', '.join(_OTHER_NAMES)} to your own names, "
                "as in word=Headword,definition=Sense."
            )
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"A delimiter is one character that is no quote, not {self.delimiter!r}.")


@dataclass(frozen=True)
class Wanted:
    """The columns to find in the file `path`. `also` is one more name for the last `required` one.

    With `whole`, a record stays one row with all its fields.
    """

    path: Path
    language: Language
    required: tuple[str, ...]
    optional: tuple[str, ...]
    hints: Hints
    also: str = ""
    whole: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    @property
    def numbered(self) -> bool:
        """Whether the user has given every column by number, so that the file needs no header."""
        return all(str(self.hints.columns.get(name)).isdecimal() for name in self.required)

    @property
    def pair(self) -> tuple[str, ...]:
        """The names of two columns that have no header: a word, and what is said of it."""
        return (*self.required, "definition")[:2]

    def is_header(self, cells: Sequence[object]) -> bool:
        if self.numbered:
            return sum(map(is_column_name, cells)) >= min(len(self.required), 2)
        return self.places(cells) is not None

    def implied_names(self, cells: Sequence[object]) -> tuple[str, ...]:
        """Return the names of the columns, if these cells are data whose layout tells them."""
        return ()

    def places(self, names: Sequence[object]) -> dict[str, int] | None:
        """Return where each column is among `names`, or None if a required one is absent."""
        keys = [column_key(name) for name in names]
        found = {name: places for name in self.columns if (places := self._find(name, keys))}
        if not found.keys() >= set(self.required):
            return None
        for name, places in found.items():
            if len(places) > 1:
                both = " and ".join(f"{names[place]!r} (column {place + 1})" for place in places[:2])
                raise InputError(f"{self.path}: the {name} may be {both}. Choose with --columns {name}=NAME.")
        return {name: places[0] for name, places in found.items()}

    def warn_of_absent_hints(self, names: Sequence[object]) -> None:
        """Hints serve all files of a command, so one that does not fit is no error."""
        for name in self.columns:
            given = column_key(self.hints.columns.get(name, 0))
            if not given.isdecimal() and given not in map(column_key, names):
                warn(f"{self.path} has no column {self.hints.columns[name]!r}, which --columns names.")

    def absent(self, names: Sequence[object]) -> InputError:
        named, numbered = (
            ",".join(f"{name}={example}" for name, example in zip(self.required, examples, strict=False))
            for examples in (["NAME"] * 4, "1234")
        )
        wanted = " and ".join(str(self.hints.columns.get(name, name)) for name in self.required)
        found = ", ".join(repr(str(name)[:40]) for name in names[:20] if name) or "none"
        return InputError(
            f"{self.path} has no header that names {wanted}. Its fields are: {found}. Give your names with "
            f"--columns {named} or, where there is no header, --columns {numbered}. "
            "--delimiter names an unusual separator."
        )

    def _find(self, name: str, keys: list[str]) -> list[int]:
        given = column_key(self.hints.columns.get(name, ""))
        if given.isdecimal() and given not in keys:
            return [int(given) - 1] if 0 < int(given) <= len(keys) else []
        own, usual, *rare = _RANKS[name]
        taken = {column_key(theirs) for ours, theirs in self.hints.columns.items() if ours != name} | {""}
        for choices in ([given], own, [*usual, column_key(self.also) * (name in self.required[-1:])], *rare):
            if places := [place for place, key in enumerate(keys) if key in choices and key not in taken]:
                return places
        return []


def is_column_name(name: object) -> bool:
    return column_key(name) in _NAMES


def column_key(name: object) -> str:
    return re.sub(r"[\W_]", "", "" if name is None else str(name).lower())
