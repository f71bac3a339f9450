"""A user's entries as rows of `definitions`, each with its language even where the file states none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import pandas as pd
import regex

from lexkit._errors import InputError
from lexkit.cleaning._markup import without_html, without_templates
from lexkit.cleaning._senses import meaning, senses_of
from lexkit.cleaning._wordnet import gloss_columns
from lexkit.files._table import Skipped, script_sample
from lexkit.language import Language
from lexkit.progress import say, stage

_AS_IT_IS = "--no-clean keeps the text as it is."
_COLUMNS = ["line", "word", "definition", "pos", "language", "usage"]

# Most letters of a definition put it in one of these groups. A sign for a syllable counts as three letters.
_SCRIPTS = {
    "Latin": (r"\p{Latin}", 1),
    "Han": (r"[\p{Han}\p{Hiragana}\p{Katakana}]", 3),
    "Hangul": (r"\p{Hangul}", 3),
    "other": (r"(?V1)[\p{L}--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]", 1),
}
_LETTERS = {script: (regex.compile(pattern), weight) for script, (pattern, weight) in _SCRIPTS.items()}
_KANA, _THAI, _WORD = map(regex.compile, (r"[\p{Hiragana}\p{Katakana}]", r"\p{Thai}", r"[\p{L}\p{M}]{2,}"))
_SAMPLE = 300  # definitions
# Running text has a mean zipf of over 5 in its own language, and lists of synonyms over 3.
_LEAST_ZIPF, _SURE_ZIPF, _MOST_ZIPF, _MARGIN = 3.0, 4.8, 6.2, 1.0
_UNLISTED_ZIPF = 4.6  # the credit of a language with no list, whose relatives would claim its text
_UNKNOWN = "und"


def as_written(entries: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Give each definition its language and that language's characters, and change no more."""
    rows = _in_own_script(_with_languages(entries, language))
    return rows.assign(usage=rows["usage"].replace("", None))


def cleaned(
    entries: pd.DataFrame, language: Language, skipped: Skipped, to_show: bool = False
) -> tuple[pd.DataFrame, Counter[str]]:
    """Return a row for each sense that has a meaning, and how often each kind of change was made.

    Senses that are only `to_show`, and not to learn from, keep their script, and may point to another word.
    """
    changes = Counter[str]()
    senses = pd.DataFrame(_senses(entries, language, skipped, changes), columns=_COLUMNS)
    senses = _with_languages(senses, language)
    rows, tag = [], cache(Language.of("en").tag)
    for line, word, sense, pos, code, stated in senses.to_numpy().tolist():
        text = meaning(sense, tag(pos) or "", code, language.code == "zh" != code) or sense * to_show
        parts = gloss_columns(text) if "(" in text else {"definition": text, "usage": ""}
        if not any(map(str.isalnum, text)):
            skipped.add("its sense only points to another word", [line])
            continue
        moved = parts["usage"] if parts["definition"] else ""
        usage = "; ".join(dict.fromkeys(filter(None, f"{stated}; {moved}".split("; "))))
        changes["examples or references removed"] += text != sense
        changes["usage labels moved"] += bool(moved)
        rows.append((line, word, parts["definition"] or text, pos, code, usage or None))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table if to_show else _in_own_script(table), +changes


def reported_cleaning(
    path: Path, entries: pd.DataFrame, language: Language, to_show: bool = False
) -> tuple[pd.DataFrame, Skipped, Counter[str]]:
    """Return the senses, the skipped rows and the counts of changes, and tell the user of the last two."""
    skipped = Skipped(path)
    with stage(f"Cleaning the definitions of {path}"):
        rows, changes = cleaned(entries, language, skipped, to_show)
    if rows.empty:
        raise InputError(
            "\n".join([f"{path} has no definition that can be used.", *skipped.messages(), _AS_IT_IS])
        )
    skipped.warn()
    if changes:
        counts = ", ".join(f"{change} ({count:,})" for change, count in changes.items())
        say(f"{path}: {counts}. {_AS_IT_IS}")
    return rows, skipped, changes


def without_shares(tags: pd.Series) -> pd.Series:
    """ECDICT gives each part of speech its share, as in n:46/v:54."""
    return tags.str.replace(r":\d+", "", regex=True)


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
    rows.loc[is_open, "language"] = _languages_of(texts, words, language)
    return rows


def _in_own_script(rows: pd.DataFrame) -> pd.DataFrame:
    written = script_sample(rows, ["word", "definition"])
    languages = {code: Language.of(code).written_like(written) for code in rows["language"].unique()}
    pairs = rows[["definition", "language"]].to_numpy().tolist()
    return rows.assign(definition=[languages[code].normalize_text(text) for text, code in pairs])


def _languages_of(definitions: Sequence[str], words: Sequence[str], own: Language) -> list[str]:
    """Return a code for each definition. Those in one script are taken to be in one language.

    >>> _languages_of(["a narrow boat", "独木舟"], ["kayak", "kayak"], Language.of("fr"))
    ['en', 'zh']
    """
    scripts, groups = list(map(_script, definitions)), defaultdict[str, list[str]](list)
    for script, text in zip(scripts, definitions, strict=True):
        groups[script].append(text)
    own_script = _script(own.own_name or "") or (
        "Latin" if own.name != own.code else _script(" ".join(words[:_SAMPLE]))
    )
    codes = {"": own.code}
    for script in groups.keys() - codes.keys():
        texts = groups[script]
        sample = " ".join(text[:200] for text in texts[:: len(texts) // _SAMPLE + 1])
        # A stray formula or a foreign name is no other dictionary.
        is_stray = script != "Han" and len(texts) < len(definitions) / 100
        favoured = own if script == own_script else None
        codes[script] = own.code if is_stray else _language(sample, script, favoured)
    return [codes[script] for script in scripts]


def _script(text: str) -> str:
    if text.isascii():
        return "" if text.upper() == text and " " not in text else "Latin"  # as in DNA or H2O
    counts = Counter(
        {script: weight * len(letter.findall(text[:200])) for script, (letter, weight) in _LETTERS.items()}
    )
    return next((script for script, count in counts.most_common(1) if count), "")


def _language(sample: str, script: str, own: Language | None) -> str:
    """`own` is the dataset's language, if it is written in this script. It gets the benefit of the doubt."""
    if script == "Han":
        if len(_KANA.findall(sample)) > len(sample) / 20:
            return "ja"
        return own.code if own and len(sample) < 20 else "zh"
    if script == "Hangul" or _THAI.search(sample[:20]):
        return "ko" if script == "Hangul" else "th"
    from wordfreq import available_languages

    tokens = _WORD.findall(sample.lower())
    listed = sorted(available_languages("small").keys() - {"ja", "ko", "zh"})
    if not tokens:
        return own.code if own else _UNKNOWN
    code = own.frequency_list or own.code if own else "en"
    if code not in listed and _mean_zipf(tokens, "en") >= _UNLISTED_ZIPF:
        return "en"
    usual = _mean_zipf(tokens, code) if code in listed else _UNLISTED_ZIPF
    needed = max(_LEAST_ZIPF, usual + _MARGIN + 4 / len(tokens))
    if usual >= _SURE_ZIPF or needed > _MOST_ZIPF:
        return own.code if own else code
    best, other = max((_mean_zipf(tokens, each), each) for each in listed)
    if best >= needed:
        return other
    return own.code if own else code if script == "Latin" else _UNKNOWN


def _mean_zipf(tokens: list[str], code: str) -> float:
    from wordfreq import get_frequency_list

    counts = Counter(tokens)
    # A word in band `n` of the list is `n` centibels rarer than one that made up a whole text.
    bands = enumerate(get_frequency_list(code, "small"))
    zipf = {word: 9 - rarity / 100 for rarity, band in bands for word in counts.keys() & band}
    return fmean(zipf.get(token, 0) for token in tokens)
