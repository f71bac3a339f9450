"""Open text in place of the definitions and queries that may not be passed on."""

import pandas as pd

from lexkit.store import digest

_DRAWN_SETS = ("seen", "unseen")


def glosses_from(translations: pd.DataFrame, definitions: pd.DataFrame) -> pd.DataFrame:
    """Return translations as rows of `definitions`. A word keeps its split, or else is trained on."""
    splits = definitions.query("split != 'withheld'").drop_duplicates("word_id").set_index("word_id")["split"]
    rows = translations.rename(columns={"translation": "definition"}).drop_duplicates(
        ["word_id", "definition"]
    )
    rows = rows.assign(split=rows["word_id"].map(splits).astype("str").fillna("train"))
    columns = list(dict.fromkeys([*definitions.columns, "language"]))
    return rows.reindex(columns=columns).astype({name: "str" for name in columns if name not in rows})


def redrawn_queries(lost: pd.DataFrame, definitions: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Draw a definition for each seen or unseen word of the `lost` queries that still has any."""
    asked = lost.loc[lost["test_set"].isin(_DRAWN_SETS), ["test_set", "word"]].drop_duplicates()
    rows = asked.merge(definitions[["word", "definition", "source"]]).rename(columns={"definition": "query"})
    # A hash, so that no library version and no other word changes a word's choice.
    rows["turn"] = [digest(seed, text) for text in rows["query"].tolist()]
    chosen = rows.sort_values(["word", "turn"]).drop_duplicates(["test_set", "word"])
    return chosen.drop(columns="turn")
