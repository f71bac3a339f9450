"""The whole folder: the authors' files, and the one file that holds what they have no place for."""

from pathlib import Path

import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.dataset._multird.chinese import write_chinese
from lexkit.dataset._multird.english import write_english
from lexkit.dataset._multird.parts import Parts, Tables, write_value
from lexkit.files import MULTIRD
from lexkit.language import Language


def write_multird(
    folder: Path, tables: Tables, dataset: Dataset, vectors: str | None, *, is_open: bool
) -> None:
    """The layout keeps no row's source, so `is_open` tells an import whether all may be passed on."""
    names = ("words", "definitions", "queries", *filter(tables.__contains__, dataset.label_tables))
    rest = {name: tables[name].reset_index(drop=True) for name in names}
    rest["definitions"] = rest["definitions"].drop(columns=["language", "usage"], errors="ignore")
    parts = Parts(Language.of(dataset.language), rest)
    # Only the Chinese layout takes characters for morphemes.
    (write_chinese if parts.language.character_morphemes else write_english)(folder, parts, vectors)
    splits = tables["definitions"].query("split in ('dev', 'unseen')")
    write_value(
        folder / MULTIRD.rest,
        {
            "shareable": is_open,
            "splits": dict(zip(splits["word"], splits["split"], strict=True)),
            "tables": {name: _columns(rows) for name, rows in parts.rest.items()},
            "marked": _marked(tables["definitions"], parts.language),
            "originals": {name: _columns(rows) for name, rows in parts.originals.items()},
        },
    )


def _columns(rows: pd.DataFrame) -> dict[str, list[object]]:
    kept = rows.drop(columns=["word_id", "source", "sense_id"], errors="ignore")
    return dict(kept.astype(object).fillna("").to_dict("list"))


def _marked(definitions: pd.DataFrame, language: Language) -> dict[str, list[object]] | None:
    """Return the definitions that have a usage or another language, for which the layout has no place."""
    if "usage" not in definitions and "language" not in definitions:
        return None
    rows = definitions.reindex(columns=["word", "definition", "language", "usage"]).astype(object).fillna("")
    return _columns(rows[(rows["usage"] != "") | (rows["language"] != language.code)])
