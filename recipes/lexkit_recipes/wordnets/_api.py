"""The public function that builds a dataset in any language."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import lexkit_recipes
from lexkit import Dataset, InputError, Language
from lexkit.files import Hints
from lexkit.store import StrPath
from lexkit_recipes.pipeline._build import run_recipe
from lexkit_recipes.pipeline._options import Options
from lexkit_recipes.wordnets._catalogue import listed_wordnets
from lexkit_recipes.wordnets._recipe import tables
from lexkit_recipes.wordnets._resources import OPTIONAL, gather


def build(
    code: str,
    out: StrPath | None = None,
    *,
    wordnet: StrPath | None = None,
    words: StrPath | None = None,
    dictionary: StrPath | Iterable[StrPath] = (),
    labels: Mapping[str, StrPath] | None = None,
    hownet: StrPath | None = None,
    cilin: StrPath | None = None,
    without: Iterable[str] = (),
    skip_missing: bool = False,
    seed: int = 0,
    clean: bool = True,
    **reading: Any,
) -> Dataset:
    """Build the dataset of a language in the folder `out`, or else in `data/CODE`, and return it.

    `languages` lists the codes. Any other needs a `dictionary`, or a `wordnet` in WN-LMF, which takes the
    place of a listed one. The keywords are those of `build_en` and `build_zh`, which `en` and `zh` stand for.
    """
    listed = listed_wordnets()
    code = code.lower() if code.lower() in listed else Language.usual_code(code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(
            f"{code!r} is not the code of a language, such as fr. `lexkit languages` lists some."
        )
    out = f"data/{code}" if out is None else out
    shared: dict[str, Any] = {"words": words, "dictionary": dictionary, "labels": labels, "without": without}
    shared |= {"skip_missing": skip_missing, "seed": seed, "clean": clean}
    if code == "zh" and wordnet is None:
        return lexkit_recipes.build_zh(out, cilin=cilin, hownet=hownet, **shared, **reading)
    if cilin is not None:
        raise InputError("--cilin is only for zh, with no --wordnet. Leave it out.")
    if code == "en":
        return lexkit_recipes.build_en(out, wordnet=wordnet, hownet=hownet, **shared, **reading)
    if hownet is not None:
        raise InputError("--hownet is only for en and zh, which are HowNet's languages. Leave it out.")
    if not (code in listed or wordnet or dictionary):
        raise InputError(
            f"lexkit lists no wordnet for {code!r}. Give one with --wordnet, or a dictionary with "
            "--dictionary, or choose a code from `lexkit languages`."
        )
    reading["columns"] = reading.get("columns") or {}
    options = Options(out, hints=Hints(**reading), **shared)
    gather_given = partial(gather, listed=listed.get(code, ()), given=wordnet)
    return run_recipe(Language.of(Language.usual_code(code)), OPTIONAL, gather_given, tables, options)
