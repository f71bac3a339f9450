"""A user's entries as rows of `definitions`."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import pandas as pd

from lexkit import Language
from lexkit.files import Skipped
from lexkit_recipes.cleaning._languages import languages_of
from lexkit_recipes.cleaning._markup import without_html, without_templates
from lexkit_recipes.cleaning._meaning import meaning
from lexkit_recipes.cleaning._senses import senses_of
from lexkit_recipes.readers._wordnet_synsets import gloss_columns

_COLUMNS = ["line", "word", "definition", "pos", "language", "usage"]
_SAMPLE_ROWS = 2000


def as_written(entries: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Give each definition its language and that language's characters, and change no more."""
    rows = _in_own_script(_with_languages(entries, language))
    return rows.assign(usage=rows["usage"].replace("", None))


def cleaned(entries: pd.DataFrame, language: Language, skipped: Skipped) -> tuple[pd.DataFrame, Counter[str]]:
    """Return a row for each sense that has a meaning, and how often each kind of change was made."""
    changes = Counter[str]()
    senses = pd.DataFrame(_senses(entries, language, skipped, changes), columns=_COLUMNS)
    senses = _with_languages(senses, language)
    rows, tag = [], cache(Language.of("en").tag)
    for line, word, sense, pos, code, stated in senses.to_numpy().tolist():
        text = meaning(sense, tag(pos) or "", code, language.code == "zh" != code)
        parts = gloss_columns(text) if "(" in text else {"definition": text, "usage": ""}
        if not any(map(str.isalnum, text)):
            skipped.add("its sense only points to another word", [line])
            continue
        moved = parts["usage"] if parts["definition"] else ""
        usage = "; ".join(dict.fromkeys(filter(None, f"{stated}; {moved}".split("; "))))
        changes["examples or references removed"] += text != sense
        changes["usage labels moved"] += bool(moved)
        rows.append((line, word, parts["definition"] or text, pos, code, usage or None))
    return _in_own_script(pd.DataFrame(rows, columns=_COLUMNS)), +changes


def _senses(
    entries: pd.DataFrame, language: Language, skipped: Skipped, changes: Counter[str]
) -> Iterator[tuple[object, ...]]:
    tags, last_cell = cache(_tags), None
    for line, written, cell, pos, code, usage in entries[_COLUMNS].to_numpy().tolist():
        word = without_html(written)
        word = written if word == written else language.normalize_word(word) or written
        if cell != last_cell:  # A word's alternates follow it, and their article repeats only that word.
            last_cell, plain = cell, without_html(cell)
            text = without_templates(plain)
            senses = senses_of(text, word)
        changes["HTML removed"] += plain != cell
        changes["templates removed"] += text != plain
        changes["split into senses"] += len(senses) > 1
        changes["parts of speech moved"] += sum(bool(mark) for _, mark in senses)
        if not senses:
            skipped.add("it has only markup or a reading for definition", [line])
        yield from ((line, word, sense, tags(mark) or pos, code, usage) for sense, mark in senses)


def _tags(mark: str) -> str:
    """
    >>> _tags("vt.& vi."), _tags("<n, masc>"), _tags("s.")
    ('verb', 'noun', 'adj')
    """
    names = (
        Language.of("en").tag({"s": "adj", "art": "det"}.get(name, name)) for name in re.findall(r"\w+", mark)
    )
    return "/".join(dict.fromkeys(filter(None, names)))


def _with_languages(rows: pd.DataFrame, language: Language) -> pd.DataFrame:
    rows, is_open = rows.astype({"language": "str"}), rows["language"] == ""
    texts, words = (rows.loc[is_open, name].tolist() for name in ("definition", "word"))
    rows.loc[is_open, "language"] = languages_of(texts, words, language)
    return rows


def _in_own_script(rows: pd.DataFrame) -> pd.DataFrame:
    sample = rows.iloc[:: len(rows) // _SAMPLE_ROWS + 1][["word", "definition"]]
    written = " ".join(text[:200] for text in sample.to_numpy().ravel())
    languages = {code: Language.of(code).written_like(written) for code in rows["language"].unique()}
    pairs = rows[["definition", "language"]].to_numpy().tolist()
    return rows.assign(definition=[languages[code].normalize_text(text) for text, code in pairs])
