"""Tagged text: SemCor, the test sets of Raganato et al. (2017), and Universal Dependencies treebanks."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from lexkit import Language
from lexkit_recipes.readers._treebank import treebank_rows
from lexkit_recipes.readers._wordnet import KEY_POS

_ENGLISH = Language.of("en")
_COLUMNS = ["corpus", "document", "sentence", "position", "text", "tag", "lemma", "pos", "instance", "senses"]
_UNIVERSAL = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_POSITION_MARK = re.compile(r"\((?:a|p|ip)\)")  # keys of WordNet 3.0 no longer have it


def read_semcor(folder: Path) -> pd.DataFrame:
    """Return a row for each token. `senses` holds its keys, joined by spaces."""
    files = sorted(folder.glob("*/tagfiles/*.xml"))
    return pd.concat(
        [pd.DataFrame(_semcor_rows(file), columns=_COLUMNS) for file in files], ignore_index=True
    )


def _semcor_rows(file: Path) -> Iterator[tuple[object, ...]]:
    for number, sentence in enumerate(ElementTree.parse(file).iter("s")):
        for position, token in enumerate(sentence):
            text = (token.text or "").replace("_", " ")
            row = ("semcor", file.stem, number, position, text, token.get("pos", "."))
            if (lemma := token.get("lemma")) and (ends := _POSITION_MARK.sub("", token.get("lexsn", ""))):
                keys = " ".join(f"{lemma}%{end}" for end in ends.split(";"))
                instance = f"{file.stem}.s{number:03}.t{position:03}"
                yield (*row, _ENGLISH.normalize_word(lemma), KEY_POS[ends[0]], instance, keys)
            else:
                yield (*row, None, None, None, None)


def read_test_sets(folder: Path) -> pd.DataFrame:
    """Return the same columns. Here the words that are not tested have a lemma too."""
    rows = []
    for file in sorted(folder.glob("*/*.data.xml")):
        name = file.parent.name
        lines = file.with_name(f"{name}.gold.key.txt").read_text(encoding="utf-8").splitlines()
        keys = dict(line.split(maxsplit=1) for line in lines)
        for document in ElementTree.parse(file).iter("text"):
            for number, sentence in enumerate(document):
                for position, token in enumerate(sentence):
                    place, tag = (name, document.get("id"), number, position), token.attrib["pos"]
                    word = (_ENGLISH.normalize_word(token.attrib["lemma"]), _UNIVERSAL.get(tag))
                    rows.append(
                        (*place, token.text, tag, *word, token.get("id"), keys.get(token.get("id", "")))
                    )
    return pd.DataFrame(rows, columns=_COLUMNS)


def read_treebank(folder: Path) -> pd.DataFrame:
    """Return the same columns, with no senses. `tag` is universal, and the corpus is named as "ud-en" is."""
    (file,) = folder.glob("*.conllu")
    code = file.name.partition("_")[0]
    return treebank_rows(file.read_text(encoding="utf-8"), code, file).assign(corpus=f"ud-{code}")[_COLUMNS]
