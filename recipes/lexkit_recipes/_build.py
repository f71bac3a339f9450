"""The public functions that build a dataset, by choosing its language's recipe."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lexkit import Dataset, InputError, Language
from lexkit._background import seldom_collecting
from lexkit.files import Hints
from lexkit.store._places import StrPath
from lexkit.store._replacing import check_replaceable
from lexkit_recipes import _chinese, _english, _wordnets
from lexkit_recipes.morphology._parts import with_word_parts
from lexkit_recipes.pipeline._build import Build, run_recipe
from lexkit_recipes.pipeline._label_names import OPTIONAL_NAMES
from lexkit_recipes.pipeline._own_files import OwnFiles
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._treebanks import gather_treebanks, listed_treebank


@seldom_collecting()
def build(
    code: str,
    out: StrPath | None = None,
    *,
    wordnet: StrPath | None = None,
    words: StrPath | None = None,
    dictionary: StrPath | Iterable[StrPath] = (),
    labels: Mapping[str, StrPath] | None = None,
    corrections: StrPath | None = None,
    hownet: StrPath | None = None,
    cilin: StrPath | None = None,
    treebank: StrPath | Iterable[StrPath] = (),
    rare_words: bool = False,
    without: Iterable[str] = (),
    skip_missing: bool = False,
    seed: int = 0,
    clean: bool = True,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Build the dataset of a language in the folder `out`, or else in `data/CODE`, and return it.

    `languages` lists the codes that lexkit has sources for. Any other code needs a `dictionary` or a
    `wordnet`.

    `words` is a list that limits the vocabulary, `dictionary` adds definitions, and `labels` maps the name of
    each new label table to its file. `corrections` adds and removes single labels: it has the columns word,
    table, label and action, and optionally sense_id. `columns`, `encoding`, `delimiter` and `sheet` say how
    to read those files, if lexkit cannot detect it. With `clean=False`, a dictionary's definitions keep their
    markup and cross-references, and are not split into senses.

    `wordnet` is your own wordnet in WN-LMF or, for English, as Princeton's files. It replaces the listed one.
    `hownet` is your copy of OpenHowNet's resources or of HowNet's record text, for English and Chinese, and
    `cilin` is your Cilin file, for Chinese. `treebank` is a CoNLL-U file, or several, from which the tagger
    and the lemmatiser of running text learn.

    `rare_words` adds English words that are too rare to have a known frequency. The sources named in
    `without` are left out. With `skip_missing`, so are those that cannot be fetched. `seed` decides the dev
    split, any test sets that are drawn at random, and the training of the morpheme segmenter.
    """
    listed = _wordnets.listed_wordnets()
    code = code.lower() if code.lower() in listed else Language.usual_code(code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(
            f"{code!r} is not the code of a language, such as fr. `lexkit languages` lists some."
        )
    is_chinese = code == "zh" and wordnet is None
    if cilin is not None and not is_chinese:
        raise InputError("--cilin is only for zh, with no --wordnet. Leave it out.")
    if rare_words and code != "en":
        raise InputError("--rare-words is only for en. Leave it out.")
    if hownet is not None and not (is_chinese or code == "en"):
        raise InputError("--hownet is only for en and zh, which are HowNet's languages. Leave it out.")
    if not (code in ("en", "zh", *listed) or wordnet or dictionary):
        raise InputError(
            f"lexkit lists no wordnet for {code!r}. Give one with --wordnet, or a dictionary with "
            "--dictionary, or choose a code from `lexkit languages`."
        )
    folder = Path(f"data/{code}" if out is None else out)
    check_replaceable(folder, "dataset")

    def begin(optional: Mapping[str, str]) -> Build:
        """`optional` says what the dataset lacks without each source that the recipe can do without."""
        language = Language.of(Language.usual_code(code))
        sources = Sources({**optional, **OPTIONAL_NAMES, **listed_treebank(language)}, without, skip_missing)
        hints = Hints(columns or {}, encoding, delimiter, sheet)
        own = OwnFiles(
            sources,
            language,
            hints,
            words=words,
            dictionary=dictionary,
            labels=labels or {},
            corrections=corrections,
            clean=clean,
        )
        return Build(language, seed, sources, own, treebanks=gather_treebanks(sources, language, treebank))

    if code == "en":
        job = begin(_english.OPTIONAL)
        resources = _english.gather(job, wordnet, hownet, rare_words)
        return run_recipe(job, resources, with_word_parts(_english.tables), folder)
    if is_chinese:
        job = begin(_chinese.OPTIONAL)
        return run_recipe(job, _chinese.gather(job, cilin, hownet), _chinese.tables, folder)
    job = begin(_wordnets.OPTIONAL)
    return run_recipe(
        job, _wordnets.gather(job, listed.get(code, ()), wordnet), with_word_parts(_wordnets.tables), folder
    )


def build_en(out: StrPath, **options: Any) -> Dataset:
    """Build the English dataset in the folder `out`, and return it. The keywords are those of `build`."""
    return build("en", out, **options)


def build_zh(out: StrPath, **options: Any) -> Dataset:
    """Build the Chinese dataset in the folder `out`, and return it. The keywords are those of `build`."""
    return build("zh", out, **options)
