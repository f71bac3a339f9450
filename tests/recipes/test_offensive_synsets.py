from test_build_en import isolate
from test_own_files import of

import tiny_english
from lexkit_recipes import build


def test_another_language_inherits_offence_and_no_other_usage(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    monkeypatch.setattr("lexkit_recipes.readers._frequencies._COMMONEST", 100)
    monkeypatch.setitem(tiny_english.SYNSETS, "nan", ("n", 18, "nan", "(slang, derogatory) an old woman", []))
    address = {name: f"{tiny_english.offset(name):08}-{own[0]}" for name, own in tiny_english.SYNSETS.items()}
    index = "".join(f"i{number}\t{at}\n" for number, at in enumerate(address.values(), 1))
    rows = [("nan", "lemma", "mémère"), ("nan", "def\t0", "une vieille femme"), ("null", "lemma", "rien")]
    french = "# A wordnet\n" + "".join(f"{address[name]}\tfra:{kind}\t{text}\n" for name, kind, text in rows)
    sources = {"cili": {"ili-map-pwn30.tab": index, "ili-map-pwn31.tab": index}}
    sources["omw"] = {"fra/wn-data-fra.tab": french}
    tiny_english.use_mirror(tmp_path / "mirror", monkeypatch, tiny_english.sources() | sources)
    dataset = build("fr", tmp_path / "fr", without=["ud-fr", "wiktionary-fr", "omw-wiktionary"])
    assert of(dataset, "definitions", "mémère", "usage") == ["derogatory", "derogatory"]
    assert dataset.table("definitions").query("word == 'rien'")["usage"].isna().tolist() == [True]
