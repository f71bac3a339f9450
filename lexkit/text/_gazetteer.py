"""What a dataset knows about each word as a name: from the wordnet's instances, and from a tagged corpus."""

import warnings

import numpy as np
import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.language import Language
from lexkit.text._linear import hashes, look_up

ENTITIES: tuple[str, ...] = ("", "person", "location", "group", "other")
PERSON, LOCATION, GROUP, OTHER = 1, 2, 3, 4
LOWER_CASE, CAPITALISED = 1, 2  # how the dictionaries spell a word; 0 if they lack it

_DOCUMENTS = ["person", "location", "group", "other", "common"]  # how many of the corpus's use a word so
_AS_NAME = ["instance", "meant", "given", "surname", *_DOCUMENTS]
_AS_WORD = ["case", "zipf", "uses", "lexname", "is_person"]
_COLUMNS = [*_AS_NAME, *_AS_WORD]
_BANDS = (0, 1, 3, 9, 40)  # of counts
_JIEBA_TAGS = {"nr": PERSON, "ns": LOCATION, "nt": GROUP}
_MOST = 255
_SENSES = ["word", "sense_id", "synset", "pos", "lexname", "rank", "count"]


class Gazetteer:
    """Looks words up in the table that `entries` makes."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._keys, self._rows = table["key"].to_numpy(), table[_COLUMNS].to_numpy()

    def of_names(self, spellings: list[str]) -> dict[str, np.ndarray]:
        return dict(zip(_COLUMNS, look_up(self._keys, self._rows, hashes(spellings)).T, strict=True))

    def of_words(self, forms: list[str], lemmas: list[str]) -> dict[str, np.ndarray]:
        """An inflected form is as common a word as its lemma, but is not its lemma's name."""
        found, of_lemmas = self.of_names(forms), self.of_names(lemmas)
        is_inflected = (found["case"] == 0) & (of_lemmas["case"] > 0)
        found |= {name: np.where(is_inflected, of_lemmas[name], found[name]) for name in _AS_WORD}
        return found | _banded(found) | {"inflected": is_inflected}

    def without_own_document(self, words: pd.DataFrame) -> dict[str, np.ndarray]:
        """Return what `of_words` would say of the corpus's words had it not seen their own document."""
        numbers, forms = pd.factorize(words["form"])
        found = {name: values[numbers] for name, values in self.of_names(forms.tolist()).items()}
        own = _usage(words).groupby([numbers, words["document"]]).transform("any")
        return _banded(found | {name: found[name] - own[name].to_numpy() for name in _DOCUMENTS})


def _banded(found: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """`named` sums up the evidence that a word is a name."""
    documents = sum(found[name].astype(int) for name in _DOCUMENTS[:-1])
    counts = {name: found[name] for name in _DOCUMENTS}
    counts["named"] = documents + found["given"] + found["surname"] + (found["instance"] > 0)
    return {name: np.searchsorted(_BANDS, own).astype(np.uint8) for name, own in counts.items()}


def named_senses(dataset: Dataset) -> pd.DataFrame:
    """Return the senses, each word's commonest first, with `is_instance` and their place in `ENTITIES`."""
    senses = dataset.table("senses", _SENSES) if dataset.has("senses") else pd.DataFrame(columns=_SENSES)
    instances = pd.Series(dtype="str")
    if dataset.has("relations"):
        links = dataset.table("relations", ["synset", "relation"])
        instances = links.loc[links["relation"] == "instance_hypernym", "synset"]
    numbers = {f"noun.{ENTITIES[entity]}": entity for entity in (PERSON, LOCATION, GROUP)}
    senses["entity"] = senses["lexname"].map(numbers).fillna(OTHER).astype(int)
    senses["is_instance"] = pd.Index(instances.unique()).get_indexer(senses["synset"]) >= 0
    return senses.sort_values(["count", "rank"], ascending=[False, True], kind="stable")


def entries(dataset: Dataset, senses: pd.DataFrame, corpus: pd.DataFrame | None) -> pd.DataFrame:
    """Return a row for each word and each capitalised term, sorted by the hash of its spelling.

    `instance` is the class of the commonest name that is spelt so. `meant` has a bit for each class in which
    the word alone is likely to mean the wordnet's own name. `given` and `surname` say whether persons have
    it first or last. `uses` and `lexname` are those of its common senses.
    """
    table = _spellings(dataset)
    names, common = senses[senses["is_instance"]], senses[~senses["is_instance"]]
    names = names.assign(is_capitalised=names["word"].map(table["case"]) == CAPITALISED)
    persons = names[names["entity"] == PERSON]
    full_names = persons.loc[persons["word"].str.contains(" "), "word"]
    usual = common.drop_duplicates("word").set_index("word")
    columns = {
        "instance": names.groupby("word")["entity"].first(),
        "given": full_names.str.replace(r" .*", "", regex=True).value_counts().clip(upper=2),
        "surname": full_names.str.replace(r".* ", "", regex=True).value_counts().clip(upper=2),
        "uses": (common.groupby("word")["count"].sum() + 1).map(lambda uses: np.searchsorted(_BANDS, uses)),
        "lexname": pd.Series(pd.factorize(usual["lexname"], sort=True)[0] + 1, usual.index),
        "is_person": (usual["entity"] == PERSON).astype(int),
    }
    if corpus is not None:
        documents = _usage(corpus).groupby([corpus["form"], corpus["document"]]).any().groupby("form").sum()
        table = table.join(documents, how="outer")
    table = table.assign(**columns).reindex(columns=_COLUMNS).fillna(0)
    table["meant"] = _meant(names, table, corpus)
    if Language.of(dataset.language).segmenter == "jieba":
        table = table.drop(columns="instance").join(_jieba_names(), how="outer")
    table = table.fillna(0).clip(upper=_MOST).astype(np.uint8)
    return table.assign(key=hashes(table.index.tolist())).sort_values("key", kind="stable")


def _spellings(dataset: Dataset) -> pd.DataFrame:
    words = dataset.table("words" if dataset.has("words") else "senses").drop_duplicates("word")
    display = words.get("display", words["word"]).fillna(words["word"])
    is_telling = not Language.of(dataset.language).capitalises_nouns
    cases = np.where(display.str.match(r"\p{Lu}") & is_telling, CAPITALISED, LOWER_CASE)
    table = pd.DataFrame({"case": cases, "zipf": 2 * words.get("zipf", 0)}).set_axis(pd.Index(words["word"]))
    return table[(cases == CAPITALISED) | ~table.index.str.contains(" ")]


def _jieba_names() -> pd.Series:
    with warnings.catch_warnings(action="ignore"):  # its source has escapes that Python now warns of
        import jieba

    with jieba.get_dict_file() as file:
        tags = pd.read_csv(file, sep=" ", names=["word", "count", "tag"], na_filter=False, index_col="word")
    return tags["tag"].str[:2].map(_JIEBA_TAGS).dropna().groupby("word").first().rename("instance")


def _usage(words: pd.DataFrame) -> pd.DataFrame:
    usage = {name: words["entity"] == ENTITIES.index(name) for name in _DOCUMENTS[:-1]}
    return pd.DataFrame({**usage, "common": words["entity"] == 0})


def _meant(names: pd.DataFrame, table: pd.DataFrame, corpus: pd.DataFrame | None) -> pd.Series:
    """A place or a group mostly is the famous one. A person is only if few others have the name."""
    known = table.reindex(names["word"], fill_value=0).set_axis(names.index)
    anonymous = pd.Series(dtype="str") if corpus is None else corpus.loc[corpus["is_anonymous"], "form"]
    strangers = anonymous.value_counts().reindex(names["word"], fill_value=0).to_numpy()
    is_only = names.groupby(["word", "entity"])["word"].transform("size") == 1
    is_famous = is_only & names["is_capitalised"] & (known["surname"] > 0) & (known["given"] == 0)
    is_person_meant = (names["count"] > strangers) | (is_famous & (strangers == 0))
    is_place_meant = names["is_capitalised"] | (names["count"] > 0) | (known["uses"] == 0)
    is_thing_meant = is_place_meant & (known["given"] + known["surname"] + known["person"] == 0)
    kinds = [names["entity"] == PERSON, names["entity"] == OTHER]
    meant = names[np.select(kinds, [is_person_meant, is_thing_meant], is_place_meant).astype(bool)]
    meant = meant.drop_duplicates(["word", "entity"])
    return (2 ** meant["entity"]).groupby(meant["word"]).sum()
