"""The forms by which the pieces of `morphology` are found."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

KINDS = ("prefix", "root", "suffix", "inflection")
COLUMNS = ("word_id", "surface", "canonical", "kind")
_LINKING_VOWEL = "o"
_SCHEMA = pa.schema({"word_id": pa.int32(), "label": pa.string()})


def morph_labels(morphology: pa.Table, kind: str | None) -> pa.Table:
    """Return `word_id` and `label` for the surface and canonical forms of one kind, or of all."""
    rows = morphology.filter(pc.equal(morphology["kind"], kind)) if kind else morphology
    changed = rows.filter(pc.not_equal(rows["surface"], rows["canonical"]))
    forms = [rows.select(["word_id", "surface"]), changed.select(["word_id", "canonical"])]
    labels = [form.rename_columns(_SCHEMA.names).cast(_SCHEMA) for form in forms]
    if kind in (None, "suffix"):
        endings = [{"word_id": word_id, "label": label} for word_id, label in _combining_forms(morphology)]
        labels.append(pa.Table.from_pylist(endings, _SCHEMA))
    return pa.concat_tables(labels)


def _combining_forms(morphology: pa.Table) -> Iterator[tuple[int, str]]:
    """Yield the endings that dictionaries list though they span pieces: -ology and -logy for bio-log-y."""
    is_root = pc.equal(morphology["kind"], "root").to_numpy()
    is_linked = pc.ends_with(morphology["surface"], _LINKING_VOWEL).to_numpy()
    word_ids = morphology["word_id"].to_numpy()
    places = 1 + np.flatnonzero(is_linked[:-1] & is_root[1:] & (word_ids[:-1] == word_ids[1:]))
    following = np.minimum(places + 1, len(morphology) - 1)
    roots, afters = (morphology.take(own).to_pylist() for own in (places, following))
    for root, after in zip(roots, afters, strict=True):
        has_suffix = after["word_id"] == root["word_id"] and after["kind"] == "suffix"
        ending = root["surface"] + (after["canonical"] if has_suffix else "")
        yield root["word_id"], _LINKING_VOWEL + ending
        if has_suffix:
            yield root["word_id"], ending
