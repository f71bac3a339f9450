"""What `complete` leaves in a dataset."""

import json
from collections.abc import Sequence

from lexkit import Dataset, InputError
from lexkit.store import Json
from lexkit_recipes.prediction._scorer import Scorer

PREDICTED, GLOSS_FREE = "predicted_labels", "gloss_free_labels"
FIGURES, PREDICTORS = "predictions.json", "predictors.json"

_SIGNALS_VERSION = (
    1  # Raise it when the voters or the signals change, since stored scorers then misread them.
)


def read_json(dataset: Dataset, name: str) -> Json:
    """Return one of the two files, which has an entry for each table that has been completed."""
    if name not in dataset.manifest["files"]:
        return {}
    try:
        return dict(json.loads((dataset.path / name).read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{dataset.path / name} is missing or damaged; build the dataset again.") from None


def predictor_json(sources: Sequence[str], scorer: Scorer) -> Json:
    return {"version": _SIGNALS_VERSION, "sources": list(sources), "scorer": scorer.to_json()}


def read_predictors(dataset: Dataset) -> dict[str, tuple[list[str], Scorer]]:
    """Return each completed table's sources of evidence and its scorer."""
    saved = read_json(dataset, PREDICTORS)
    if any(own["version"] != _SIGNALS_VERSION for own in saved.values()):
        raise InputError(f"Another lexkit completed {dataset.path}. Run: lexkit complete {dataset.path}")
    return {name: (own["sources"], Scorer.from_json(own["scorer"])) for name, own in saved.items()}
