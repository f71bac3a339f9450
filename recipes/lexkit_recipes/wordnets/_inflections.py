"""The inflected forms that are in use of a language's words."""

from itertools import islice

import pandas as pd

from lexkit import Language
from lexkit_recipes.readers._frequencies import forms_in_use

_COMMONEST = 50_000  # forms; `annotate` and `show` work out a rarer one when they meet it


def lemmas_in_use(code: str) -> pd.DataFrame:
    """Return form and lemma."""
    language = Language.of(code)
    forms = dict.fromkeys(map(language.normalize_word, islice(forms_in_use(language), _COMMONEST)))
    rows = [(form, lemma) for form in forms if (lemma := language.lemma(form)) != form]
    return pd.DataFrame(rows, columns=["form", "lemma"], dtype="str")
