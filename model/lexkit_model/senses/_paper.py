"""The F1 of Guo and Diab (2012), "Learning the Latent Semantics of a Concept from its Definition"."""

from lexkit.store import Json

_COLUMNS = ("all", "noun", "adj", "adv", "verb")
_F1: dict[str, dict[str, tuple[float | None, ...]]] = {
    "senseval2": {
        "random": (40.7, 43.9, 43.6, 58.2, 21.6),
        "elesk": (56.0, 63.5, 63.9, 62.1, 30.8),
        "ldavec": (58.6, 68.6, 60.2, 66.1, 33.2),
        "wmfvec": (60.5, 69.7, 64.5, 67.1, 34.9),
        "jcn+elesk": (60.1, 69.3, 63.9, 62.8, 37.1),
        "jcn+wmfvec": (62.1, 70.8, 64.5, 67.1, 39.9),
    },
    "senseval3": {
        "random": (33.5, 39.9, 44.1, None, 33.5),
        "elesk": (52.3, 58.5, 57.7, None, 41.4),
        "ldavec": (53.5, 58.1, 60.8, None, 43.7),
        "wmfvec": (55.8, 61.5, 64.4, None, 43.9),
        "jcn+elesk": (55.4, 60.5, 57.7, None, 47.4),
        "jcn+wmfvec": (57.4, 61.2, 64.4, None, 48.8),
    },
    "semeval2007": {
        "random": (25.6, 27.4, None, None, 24.6),
        "elesk": (42.2, 47.2, None, None, 39.5),
        "ldavec": (43.7, 49.7, None, None, 40.5),
        "wmfvec": (45.1, 52.2, None, None, 41.2),
        "jcn+elesk": (44.5, 52.8, None, None, 40.0),
        "jcn+wmfvec": (45.5, 53.5, None, None, 41.2),
    },
    "semcor": {
        "random": (35.26, 40.13, 50.02, 58.90, 20.08),
        "elesk": (55.43, 61.04, 69.30, 62.85, 43.36),
        "ldavec": (58.17, 63.15, 70.08, 67.97, 46.91),
        "wmfvec": (59.10, 64.64, 71.44, 67.05, 47.52),
        "jcn+elesk": (61.61, 69.61, 69.30, 62.85, 50.72),
        "jcn+wmfvec": (63.05, 70.64, 71.45, 67.05, 51.72),
    },
}


def paper_figures(name: str) -> Json:
    """Return each method's F1 on a set, for `all` words and by part of speech."""
    rows = _F1.get(name, {}).items()
    return {method: {key: f1 for key, f1 in zip(_COLUMNS, row, strict=True) if f1} for method, row in rows}
