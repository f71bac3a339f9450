"""The rule that keeps held-out text out of the training split."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit.dataset._columns import Mask, is_in

# The tables that the rule reads, and their columns.
RULE_COLUMNS = {
    "definitions": ["definition", "sense_id", "split"],
    "queries": ["test_set", "query"],
    "senses": ["sense_id", "synset"],
}
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LEAST_WORDS = 5  # Fewer may well recur by chance. A character of an unspaced script counts as half a word.
_LEAST_SHARE = 0.6  # of a text, which a definition has when it lacks only its label or its example


def withhold(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return the table `definitions`, with the split `withheld` for each row that gives away held-out text.

    `tables` holds `definitions`, and `queries` and `senses` if there are any. A withheld row stays so.

    >>> rows = pd.DataFrame({"definition": ["A way.", "a way", "a lane"], "split": ["dev", "train", "train"]})
    >>> withhold({"definitions": rows})["split"].tolist()
    ['dev', 'withheld', 'train']
    """
    return tables["definitions"].assign(split=safe_splits(tables)["split"].array)


def safe_splits(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return each definition's `split` as `withhold` gives it, and whether it `reveals_test`.

    The test texts are the queries of every set but `seen` and `dev`, and the glosses of the `unseen` words'
    synsets. No evaluation may score with a definition that reveals one, or that is `unseen`. The dev texts
    are the `dev` definitions and queries. A definition that reveals only those is just kept out of training.

    A definition reveals a text if it has the same letters and digits, if it holds a text of five words or
    more, if it is most of such a text, or if it shares its synset with a definition that does any of these.
    """
    definitions = tables["definitions"]
    queries = tables.get("queries", pd.DataFrame(columns=RULE_COLUMNS["queries"], dtype="str"))
    split, test_set = definitions["split"].astype("str"), queries["test_set"]
    texts, asked = _normalized(definitions["definition"]), _normalized(queries["query"])
    letters, synsets = _letters(texts), _synsets(definitions, tables.get("senses"))
    # A query may be another wording of a gloss, so its text cannot tell which synset it asks for.
    glosses = texts[(split == "unseen") & synsets.notna()]
    tests = pd.concat([glosses, asked[~test_set.isin(["seen", "dev"])]])
    devs = pd.concat([texts[split == "dev"], asked[test_set == "dev"]])
    quotations = _quotations(texts, pd.concat([tests, devs]))

    def reveals(held_out: pd.Series) -> Mask:
        quoting = quotations["text"][is_in(quotations["held_out"], held_out)]
        by_text = is_in(letters, _letters(held_out)) | is_in(texts, quoting)
        return by_text | is_in(synsets, synsets[by_text].dropna())

    reveals_test = reveals(tests) | (split == "unseen")
    is_withheld = (reveals_test & split.isin(["train", "dev"])) | (reveals(devs) & (split == "train"))
    return pd.DataFrame({"split": split.mask(is_withheld, "withheld"), "reveals_test": reveals_test})


def _normalized(texts: pd.Series) -> pd.Series:
    """Return lower-case words with spaces between them. In an unspaced script each character is a word."""
    plain = pc.utf8_lower(pc.utf8_normalize(pa.array(texts, pa.large_string()), "NFKC"))
    plain = pc.replace_substring_regex(plain, _UNSPACED, r" \0 ")
    # A single space is not matched, which saves most of the replacements.
    plain = pc.replace_substring_regex(plain, r"[^\pL\pM\pN]{2,}|[^\pL\pM\pN ]", " ")
    return pd.Series(pc.utf8_trim(plain, " ").to_pandas().array, texts.index, dtype="str")


def _letters(texts: pd.Series) -> pd.Series:
    """Sources disagree on where words end, as in "well-known" and "one's"."""
    return texts.str.replace(" ", "")


def _synsets(definitions: pd.DataFrame, senses: pd.DataFrame | None) -> pd.Series:
    if senses is None or "sense_id" not in definitions:
        return pd.Series(None, definitions.index, dtype="str")
    synset_of = senses.dropna(subset="sense_id").drop_duplicates("sense_id").set_index("sense_id")["synset"]
    return definitions["sense_id"].map(synset_of).astype("str")


def _quotations(texts: pd.Series, held_out: pd.Series) -> pd.DataFrame:
    """Pair each text with the held-out texts that it holds, or that it is most of."""
    own, others = _long(texts), _long(held_out)
    by_run, by_ending = defaultdict(list), defaultdict(list)
    for other in others:
        runs = list(_runs(other))
        by_ending[runs[-1]].append(other)
        for run in set(runs):
            by_run[run].append(other)
    pairs = []
    for text in own if others else ():
        runs = list(_runs(text))
        for run in by_ending.keys() & runs:
            pairs += [(text, other) for other in by_ending[run] if f" {other} " in f" {text} "]
        for other in by_run.get(runs[-1], ()):
            if len(text) >= _LEAST_SHARE * len(other) and f" {text} " in f" {other} ":
                pairs.append((text, other))
    return pd.DataFrame(pairs, columns=["text", "held_out"], dtype="str")


def _long(texts: pd.Series) -> list[str]:
    """Return the distinct texts that are too long to recur by chance."""
    texts = texts.drop_duplicates()
    column = pa.array(texts, pa.large_string())
    words = pc.count_substring(column, " ").to_numpy() + 1
    characters = pc.count_substring_regex(column, _UNSPACED).to_numpy()
    return list(texts[words - characters / 2 >= _LEAST_WORDS].tolist())


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    """Yield each run of five words."""
    words = text.split(" ")
    return zip(*[words[start:] for start in range(_LEAST_WORDS)], strict=False)
