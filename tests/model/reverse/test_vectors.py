import gzip
import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import spacy
import torch
from safetensors.torch import load_file

from lexkit import InputError, Language
from lexkit.files._vectors import read_vectors
from lexkit.sources._catalogue import SOURCES, folder_digest
from lexkit_model import reverse
from lexkit_model.reverse._models import model_settings
from lexkit_model.reverse._vectors import _spelling_vectors, _subword_vectors
from lexkit_model.reverse.paper._alignment import aligned
from tiny_files import zipped

KEYS = ["Red", "red", "Tree", "rutal", "rumip", "bofen", "fish", "at home", "null"]
VALUES = np.random.default_rng(0).normal(size=(len(KEYS), 4)).astype("<f4")
GLOVE = "".join(f"{key} {' '.join(map(str, row))}\n" for key, row in zip(KEYS, VALUES, strict=True))
HEADER = f"{len(KEYS)} 4\n"


def binary(end):
    rows = (
        f"{key.replace(' ', '_')} ".encode() + row.tobytes() + end
        for key, row in zip(KEYS, VALUES, strict=True)
    )
    return HEADER.encode() + b"".join(rows)


@pytest.fixture
def vectors_from(dataset, small, tmp_path):
    def train(*sources):
        run = reverse.train(dataset, tmp_path / "run", **small, epochs=1, vectors=sources)
        return load_file(run / "vectors.safetensors")["vectors"].clone()

    return train


@pytest.fixture
def glove(tmp_path):
    (tmp_path / "glove.txt").write_text(GLOVE)
    return tmp_path / "glove.txt"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("word2vec.txt", (HEADER + GLOVE).encode()),
        ("windows.vec", (HEADER + GLOVE + "\n").replace("\n", " \r\n").encode("utf-8-sig")),
        ("tabs.tsv", GLOVE.replace(" ", "\t").encode()),
        ("without-the-capital.txt", GLOVE.partition("\n")[2].encode()),
        ("google.bin", binary(b"\n")),
        ("gensim.kv", binary(b"")),
        (
            "nlpl.zip",
            zipped({"README": "", "meta.json": "{}", "a/model.bin": binary(b""), "a/model.txt": GLOVE}),
        ),
        ("spaces.txt", f"  1 2 3 4\n\u3000 1 2 3 4\n\n 1 2 3 4\n{GLOVE}".encode()),
        ("spaces.bin", binary(b"\n").replace(HEADER.encode(), b"10 4\n  " + bytes(16) + b"\n")),
        ("google.bin.gz", gzip.compress(binary(b"\n"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_vectors(vectors_from, glove, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    expected = vectors_from(glove)
    assert expected.any(1).sum() == 6  # red, tree, rutal, rumip, bofen, fish
    assert torch.equal(vectors_from(tmp_path / name), expected)


def test_a_spacy_model_gives_them_too(vectors_from, glove, tmp_path):
    nlp = spacy.blank("en")
    for key, row in zip(KEYS, VALUES, strict=True):
        nlp.vocab.set_vector(key, row)
    nlp.to_disk(tmp_path / "spacy")
    assert torch.equal(vectors_from(tmp_path / "spacy"), vectors_from(glove))


def test_spacys_files_are_read_as_spacy_reads_them(tmp_path, monkeypatch):
    """spaCy keys some words by a number, and the hash of the others depends on their length."""
    labels = [name for name in spacy.symbols.IDS if name.isalpha() and name.islower()]
    words = [*labels, "银河", "café", *("abcdefghijklmnopq"[:length] for length in range(1, 18))]
    nlp = spacy.blank("en")
    for row, word in enumerate(words):
        nlp.vocab.set_vector(word, np.float32([row, 1]))
    (tmp_path / "toy_model").mkdir()
    nlp.to_disk(tmp_path / "toy_model" / "toy_model-1.0")
    monkeypatch.syspath_prepend(tmp_path)
    found = read_vectors([*words, "absent"], "toy_model", Language.of("en"))
    assert found.tolist() == [nlp.vocab.get_vector(word).tolist() for word in [*words, "absent"]]
    (tmp_path / "toy_model" / "toy_model-1.0" / "vocab" / "key2row").write_bytes(b"\x85\x01")
    with pytest.raises(InputError, match="Is the spaCy model whole"):
        read_vectors(words, "toy_model", Language.of("en"))


def test_several_sources_stand_side_by_side(vectors_from, glove):
    assert torch.equal(
        vectors_from(glove, "encoder"), torch.cat([vectors_from(glove), vectors_from("encoder")], 1)
    )


def test_words_that_share_characters_have_like_spelling_vectors():
    umbrella, raincoat, road = _spelling_vectors(["雨伞", "雨衣", "道路"])
    assert (umbrella @ raincoat, umbrella @ road) == pytest.approx((0.5, 0), abs=0.15)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1"),
        (zipped({"50d.txt": GLOVE, "100d.txt": GLOVE}), "holds 100d.txt, 50d.txt"),
        (b"red 1 2\nblue 1\n", "line 2"),
        (b"2 2\nfish 1 2\n", "lacks 1 of the vectors"),
        (b"fish 1 nan\n", "not finite"),
        (binary(b"")[:-3], "ends after 8 of its 9"),
        (b"rouge 1 2\n", "no vector for any benchmark word"),
    ],
)
def test_bad_vectors_are_refused(vectors_from, tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        vectors_from(tmp_path / "bad")


def test_copying_finds_a_word_by_the_spelling_of_its_definition(make_dataset, small, tmp_path):
    """The encoder knows none of these words, so only their letters can tell them apart."""
    stems = ["".join(letters) for letters in np.random.default_rng(0).choice(list("cdjqvx"), (60, 7))]
    splits = ["unseen"] * 10 + ["train"] * 50
    rows = pd.DataFrame({"word": [f"{stem}er" for stem in stems], "split": splits, "source": "model-written"})
    rows["definition"] = [f"any {stem[:6]} at all" for stem in stems]
    words = pd.DataFrame({"word": [*rows["word"], *(stem[:6] for stem in stems)], "zipf": 3.0})
    queries = rows[:10].rename(columns={"definition": "query", "split": "test_set"})
    dataset = make_dataset(
        {"words": words.assign(benchmark=words.index < 60), "definitions": rows, "queries": queries}
    )
    runs = (reverse.train(dataset, tmp_path / str(width), **small, copying=width) for width in (0, 512))
    plain, copied = (reverse.evaluate(run)["sets"]["unseen"] for run in runs)
    assert copied["acc1"] >= 0.8 > plain["acc1"]


def test_a_withheld_definition_reaches_no_feature(wordnet_tables, make_dataset, small, tmp_path):
    def vectors(name):
        settings = small | {"preset": "full", "vectors": ["encoder", "subwords"], "steps": 1}
        run = reverse.train(make_dataset(wordnet_tables), tmp_path / name, **settings)
        return load_file(run / "vectors.safetensors")["vectors"]

    before, rows = vectors("before"), wordnet_tables["definitions"].reset_index(drop=True)
    for split, is_same in {"unseen": True, "dev": False}.items():
        rows.loc[(rows["split"] == split) & rows["definition"].str.startswith("any"), "definition"] += " fish"
        wordnet_tables["definitions"] = rows
        assert torch.equal(vectors(split), before) == is_same


def test_a_run_from_before_the_features_opens_whatever_its_preset(dataset, small, tmp_path):
    later = dict.fromkeys(["features", "copying", "alignment", "frequency"], 0)
    run = reverse.train(dataset, tmp_path / "run", **small, **later, preset="full", vectors=["encoder"])
    expected, manifest = reverse.evaluate(run), json.loads((run / "manifest.json").read_text())
    manifest["settings"] = {name: value for name, value in manifest["settings"].items() if name not in later}
    (run / "manifest.json").write_text(json.dumps(manifest))
    assert reverse.evaluate(run) == expected


def test_pinned_vectors_are_fetched(vectors_from, glove, tmp_path, monkeypatch, cli):
    nlp, vocab = spacy.blank("en"), tmp_path / "vocab"
    for key, row in zip(KEYS, VALUES, strict=True):
        nlp.vocab.set_vector(key, row)
    nlp.vocab.to_disk(vocab)
    shutil.make_archive(tmp_path / "vectors-en", "xztar", vocab)
    size = sum(file.stat().st_size for file in vocab.iterdir())
    pinned = replace(SOURCES["vectors-en"], files=".+", size=size, digest=folder_digest(vocab))
    monkeypatch.setitem(SOURCES, "vectors-en", pinned)
    monkeypatch.setenv("LEXKIT_MIRROR", str(tmp_path))
    assert cli("fetch-models", "en", "--model", "bilstm", "--vectors", "vectors-en").exit_code == 0
    (tmp_path / "vectors-en.tar.xz").unlink()
    assert torch.equal(vectors_from("vectors-en"), vectors_from(glove))


def test_only_the_full_preset_of_a_language_that_has_vectors_downloads_them():
    def vectors(language, **chosen):
        return model_settings(language, model="bilstm", **chosen).vectors

    assert vectors("zh", preset="full") == ("encoder", "vectors-zh", "subwords")
    assert vectors("en", preset="full") == ("encoder", "vectors-en")
    assert vectors("en") == vectors("zh") == vectors("fr", preset="full") == ("encoder",)
    assert vectors("zh", preset="full", vectors=["spelling"]) == ("spelling",)


def test_the_chinese_full_preset_shortens_only_its_own_encoder():
    own = model_settings("zh", model="bilstm", preset="full")
    assert (own.encoder, own.encoder_layers) == ("google-bert/bert-base-chinese", 4)
    assert model_settings("zh", model="bilstm", preset="full", encoder="mine").encoder_layers == 0


def test_subwords_give_a_word_the_vectors_of_those_that_share_its_characters():
    words, zipf = ["雨伞", "道路", "雨衣", "雨露"], np.float32([4, 4, 4, 1])
    vectors = np.float16([[1, 0], [0, 1], [0, 0], [0, 1]])
    assert _subword_vectors(words, vectors, zipf)[2].tolist() == [1, 0]


def test_subwords_need_a_source_before_them(vectors_from):
    with pytest.raises(InputError, match="another source before 'subwords'"):
        vectors_from("subwords", "encoder")


def test_alignment_finds_words_that_it_has_not_seen():
    """A word's features are a turned sum of its definition's tokens, and its own vector says nothing."""
    rng = np.random.default_rng(0)
    vectors, texts = rng.normal(size=(700, 24)).astype(np.float16), rng.integers(600, 700, (600, 3))
    features = vectors[texts].sum(1) @ np.linalg.qr(rng.normal(size=(24, 24))).Q
    read, scored = aligned(vectors, features.astype(np.float16), texts[:500].tolist(), np.arange(500), 32)
    answers = (read[texts[500:]].sum(1) @ scored.T).argmax(1)
    assert (answers == np.arange(500, 600)).mean() >= 0.9


@pytest.mark.parametrize("chosen", [{"model": "bow"}, {"copying": 16, "features": 8}], ids=["bow", "bilstm"])
def test_a_model_learns_from_aligned_vectors(dataset, small, tmp_path, chosen):
    run = reverse.train(dataset, tmp_path / "run", **small | chosen, alignment=32, epochs=15)
    assert reverse.evaluate(run)["sets"]["seen"]["acc10"] >= 0.9


def test_an_aligned_bilstm_finds_words_before_it_has_learnt_anything(dataset, small, tmp_path):
    untrained = small | {"steps": 1, "learning_rate": 1e-9, "hidden": 2, "channels": []}
    run = reverse.train(dataset, tmp_path / "run", **untrained, alignment=32)
    assert reverse.evaluate(run)["sets"]["seen"]["acc10"] >= 0.9


def test_frequency_brings_the_commonest_words_first(tables, make_dataset, small, tmp_path):
    tables["words"]["zipf"] = np.where(tables["words"]["word"] == "wozed", 4.0, 2.0)
    run = reverse.train(make_dataset(tables), tmp_path / "run", **small, steps=1, frequency=100)
    assert reverse.ReverseDictionary(run).lookup("a red tree")[0].word == "wozed"
