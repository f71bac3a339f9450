"""What a dataset says of each sense before any context is seen: its prior, its vector and its gloss's words.

The glosses and relations are WordNet's in every linked wordnet, so the same steps serve all their languages.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit.dataset._dataset import Dataset
from lexkit.progress import stage
from lexkit.text._tfidf import tfidf
from lexkit.text._trained import Parts, trained

if TYPE_CHECKING:  # SciPy is slow to import, and only training needs it.
    from scipy import sparse

INPUTS = ("senses", "synsets", "relations", "words")
DIMENSIONS = 160
ENTITIES = ("person", "location", "group")

_PRIOR_USES = 4  # The guess at a word's senses is worth this many of its counted uses.
_COMMON_ZIPF = 5.3  # A word this common counts half as context.
_SMOOTHING = 3  # rounds in which each vector is drawn towards its relatives'
_TINY = 1e-3
_STEM = 6  # letters
_BITS = 1 << 25
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # of Fibonacci hashing
_NUMBER = r"\.[a-z]\.(\d+)$"  # of a synset among the senses of its English name
_UPWARD = ("hypernym", "instance_hypernym")
_UNTOPICAL = ("usage_domain", "in_usage_domain", "region_domain", "in_region_domain")


class SenseInventory:
    """Arrays with an item for each sense. A word's senses are together, the likeliest first."""

    def __init__(self, dataset: Dataset) -> None:
        parts = trained(dataset, "sense-inventory", INPUTS, lambda: _inventory(dataset))
        rows = parts["senses"]
        self.sense_ids = rows["sense_id"].array
        self.priors = rows["prior"].to_numpy()  # the probability among the word's senses
        self.synsets = rows["synset"].to_numpy()
        self.hypernyms = rows["hypernym"].to_numpy()
        self.lexnames = rows["lexname"].to_numpy()
        self.stems = rows["stem"].to_numpy()  # of its English word
        self.salience = rows["salience"].to_numpy()  # how much its word tells of a text's topic
        self.is_instance = rows["is_instance"].to_numpy()
        self.entities = rows["entity"].to_numpy()  # which of `ENTITIES` can have this sense, or -1
        self._keys = rows["key"].to_numpy()
        self._vectors = parts["vectors"]["bytes"].to_numpy().view(np.int8).reshape(-1, DIMENSIONS)
        self._glosses = parts["glosses"]["bytes"].to_numpy().view(np.uint8)

    def find(self, lemmas: np.ndarray, pos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the first sense and the number of senses, for hashes of lemmas and parts of speech."""
        keys = mixed(lemmas, pos)
        firsts = np.searchsorted(self._keys, keys)
        return firsts, np.searchsorted(self._keys, keys, "right") - firsts

    def vectors(self, senses: np.ndarray) -> np.ndarray:
        """Return unit vectors, which are near for senses of one topic."""
        return np.asarray(self._vectors[self.synsets[senses]] * np.float32(1 / 127))

    def mentions(self, senses: np.ndarray, stems: np.ndarray) -> np.ndarray:
        """Say whether each sense's gloss, examples or relatives have a stem. This is a Bloom filter."""
        bits = _bit(self.synsets[senses], stems)
        return np.asarray(self._glosses[bits >> 3] >> (bits & 7).astype(np.uint8) & 1)


def hashed(texts: Sequence[str] | pd.Series | pd.Index) -> np.ndarray:
    return np.asarray(pd.util.hash_array(np.asarray(texts, object), categorize=False))


def mixed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return one hash for each pair of hashes."""
    return np.asarray((first ^ (first >> np.uint64(29))) * _MIXER + second)


def priors(senses: pd.DataFrame, language: str) -> pd.Series:
    """Return each sense's probability among those of its word and part of speech.

    Most senses have no count, so the counts are added to a guess, whose exponents were fitted on dev data.
    """
    words, heads = senses.groupby(["word_id", "pos"]).ngroup(), _heads(senses["synset"])
    synonyms = senses.groupby("synset")["count"]
    guesses = (1 + synonyms.transform("sum") - senses["count"]) ** 0.2 / senses["rank"].clip(lower=1)
    if language == "en":
        guesses *= 1 + 0.5 * (heads == senses["word"])
    else:
        # Many links of such a wordnet are stray ones. A word is likelier to mean an English word that it is
        # linked to several times, that word's early senses, and a synset that few other words claim.
        links = heads.groupby([words, heads]).transform("size")
        numbers = senses["synset"].str.extract(_NUMBER, expand=False).astype(float).fillna(1).clip(lower=1)
        guesses *= links / np.sqrt(numbers * synonyms.transform("size"))
    uses = senses["count"] + _PRIOR_USES * guesses / guesses.groupby(words).transform("sum")
    return uses / uses.groupby(words).transform("sum")


def _heads(synsets: pd.Series) -> pd.Series:
    """A synset is named after its commonest English word, as in "savings_bank.n.02"."""
    return synsets.str.replace(_NUMBER, "", regex=True).str.replace("_", " ")


def _bit(synsets: np.ndarray, stems: np.ndarray) -> np.ndarray:
    # A stem's bits are in the order of the synsets, and each stem begins at a place of its own.
    return np.asarray((synsets + stems) & (_BITS - 1))


def _inventory(dataset: Dataset) -> Parts:
    with stage("Reading the senses' glosses, once for these tables"):
        senses = dataset.table("senses")
        synsets, zipf = _synsets(dataset, senses), _zipf(dataset, senses)
        names = pd.Index(synsets["synset"])
        links = _links(dataset, names)
        own = names.get_indexer(senses["synset"])
        upward = links[links["relation"].isin(_UPWARD)].drop_duplicates("synset")
        hypernyms = np.arange(len(names), dtype=np.int32)
        hypernyms[upward["synset"]] = upward["target"]
        is_instance = np.isin(own, links.loc[links["relation"] == "instance_hypernym", "synset"])
        heads = _heads(synsets["synset"])
        english = senses["word"] if dataset.language == "en" else heads.take(own)
        rows = pd.DataFrame(
            {
                "key": mixed(hashed(senses["word"]), hashed(senses["pos"])),
                "sense_id": senses["sense_id"],
                "prior": priors(senses, dataset.language).astype(np.float32),
                "hypernym": hypernyms[own],
                "lexname": pd.factorize(senses["lexname"], sort=True)[0].astype(np.int32),
                "stem": _stem_hashes(_stems(pa.array(english))),
                "salience": 1 / (1 + 10 ** (zipf - _COMMON_ZIPF)),  # the smooth inverse frequency
                "is_instance": is_instance,
                "entity": _entities(senses, is_instance),
            }
        )
        used, rows["synset"] = np.unique(own, return_inverse=True)
        words = pd.concat([heads, pd.Series(english.array, own)]).astype("str")
        is_ambiguous = senses["word_id"].duplicated(keep=False)
        ambiguous = np.unique(own[is_ambiguous]) if is_ambiguous.any() else used
        vectors, glosses = _meanings(synsets, words, links, used, ambiguous)
        vectors = _centred(vectors, rows["synset"], 10**zipf * rows["prior"] * rows["salience"])
    rows = rows.astype({"synset": np.int32}).sort_values(["key", "prior"], ascending=[True, False])
    return {"senses": rows.reset_index(drop=True), "vectors": _packed(vectors), "glosses": _packed(glosses)}


def _packed(array: np.ndarray) -> pd.DataFrame:
    """Parquet reads wide integers several times as fast as bytes."""
    return pd.DataFrame({"bytes": array.ravel().view(np.int64)})


def _synsets(dataset: Dataset, senses: pd.DataFrame) -> pd.DataFrame:
    columns = ["synset", "gloss", "examples"]
    listed = [dataset.table("synsets", columns)] if dataset.has("synsets") else []
    rows = pd.concat([*listed, senses[["synset"]]]).drop_duplicates("synset").reindex(columns=columns)
    return rows.astype("str").fillna("").reset_index(drop=True)


def _links(dataset: Dataset, names: pd.Index) -> pd.DataFrame:
    """Return the relations, between rows of the synsets."""
    columns = ["synset", "relation", "target"]
    rows = dataset.table("relations", columns) if dataset.has("relations") else pd.DataFrame(columns=columns)
    rows = rows.assign(synset=names.get_indexer(rows["synset"]), target=names.get_indexer(rows["target"]))
    return rows[(rows["synset"] >= 0) & (rows["target"] >= 0) & ~rows["relation"].isin(_UNTOPICAL)]


def _zipf(dataset: Dataset, senses: pd.DataFrame) -> pd.Series:
    if not dataset.has("words"):
        return pd.Series(0, senses.index, np.float32)
    return senses["word_id"].map(dataset.table("words", ["word_id", "zipf"]).set_index("word_id")["zipf"])


def _centred(vectors: np.ndarray, synsets: pd.Series, uses: pd.Series) -> np.ndarray:
    """Return unit vectors as bytes, less the mean of ordinary text, which would favour vague senses."""
    weights = np.bincount(synsets, uses / uses.sum()).astype(np.float32)
    vectors = vectors - weights @ vectors
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + _TINY
    return np.asarray(np.rint(127 * vectors / lengths), np.int8)


def _entities(senses: pd.DataFrame, is_instance: np.ndarray) -> np.ndarray:
    """Return the kind of name that can have each sense. Where a word has instances, only they count."""
    kinds = senses["lexname"].str.removeprefix("noun.").replace("object", "location")
    has_instance = pd.Series(is_instance).groupby([senses["word_id"], kinds]).transform("any")
    return np.where(is_instance | ~has_instance, pd.Index(ENTITIES).get_indexer(kinds), -1).astype(np.int8)


def _stems(words: pa.Array) -> pa.Array:
    bare = pc.replace_substring_regex(words, r"(...)(?:ing|e[ds]?|s)$", r"\1")
    return pc.utf8_slice_codeunits(bare, 0, _STEM)


def _stem_hashes(stems: pa.Array) -> np.ndarray:
    return np.asarray(hashed(stems.to_pylist()) % _BITS, np.int32)


def _meanings(
    synsets: pd.DataFrame, words: pd.Series, links: pd.DataFrame, used: np.ndarray, ambiguous: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the vectors of the `used` synsets, and a bit for each stem that one of them mentions.

    `words` holds English words, and its index says of which synsets.
    """
    from scipy import sparse

    size = len(synsets)
    texts = pd.concat([synsets["gloss"] + " " + synsets["examples"], words])
    pieces = pc.utf8_split_whitespace(
        pa.array(texts.str.lower().str.replace(r"[!-/:-@\[-`]", " ", regex=True))
    )
    places = pc.list_parent_indices(pieces).to_numpy()
    forms, distinct = pd.factorize(pc.list_flatten(pieces).to_pandas())
    columns, stems = pd.factorize(_stem_hashes(_stems(pa.array(distinct))))

    def ones(rows: np.ndarray, columns: np.ndarray, width: int) -> "sparse.csr_array":
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, width)).sign()

    owners = texts.index.to_numpy()[places]
    glossed, named = (
        ones(owners[own], columns[forms[own]], len(stems)) for own in (places < size, places >= size)
    )
    graph = ones(links["synset"].to_numpy(), links["target"].to_numpy(), size)
    graph = (graph + graph.T).sign()
    mentioned = (glossed + named + graph @ named)[used].tocoo()
    bits = np.zeros(_BITS, bool)
    bits[_bit(mentioned.row, stems[mentioned.col])] = True
    return _latent(glossed + named, graph, ambiguous)[used], np.packbits(bits, bitorder="little")


def _latent(texts: "sparse.csr_array", graph: "sparse.csr_array", fitted: np.ndarray) -> np.ndarray:
    """Return the synsets' vectors, by latent semantic analysis of their texts and their relatives'.

    Only the `fitted` rows choose the directions. The others are mostly species, and would take many.
    """
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    weighted, mean = normalize(tfidf(texts)), normalize(graph, "l1")
    extended = normalize(weighted + 1.5 * normalize(mean @ weighted))
    sample = extended[fitted]  # A short list of words may have no ambiguous one.
    _, sizes, directions = randomized_svd(
        sample if sample.shape[0] else extended,
        DIMENSIONS,
        n_iter=2,
        power_iteration_normalizer="none",
        random_state=0,
    )
    own = normalize((extended @ directions.T) / (sizes + _TINY))
    vectors = own = np.pad(own, ((0, 0), (0, DIMENSIONS - len(sizes))))
    for _ in range(_SMOOTHING):
        vectors = own + 3 * normalize(mean @ vectors)
    return np.asarray(normalize(vectors))
