"""`--corrections`: a label that the user adds or removes is so wherever they look."""

import pandas as pd
import pytest
from test_own_files import chinese_sources, of, sources, write  # noqa: F401
from test_sharing import everything, shared

import lexkit
import tiny_gaps
from lexkit import InputError
from lexkit.dataset._corrections import Corrections
from lexkit_recipes import annotate, annotate_text, build_en, build_zh, complete

HEADER = "word,table,label,action,sense_id\n"
ENGLISH = """Cat,lexnames,noun.animal,remove
cat,Lexnames,noun.person,Add
road,lexnames,noun.location,add
book,lexnames,noun.artifact,add,book%1:10:00::
driver,lexnames,noun.person,remove,driver%1:18:00::
dog,sememes,livestock,remove
dog,sememes,sekrit|秘,add
hound,sememes,honest,add,dog.n.01
dog,pos,v.,remove
book,pos,verb,remove
who,pos,Determiner,add
dog,size,SMALL,remove
dog,size,hugeish,add
book,size,small,remove,book%1:21:00::
dog,nrc,joy,remove
road,nrc,fear,add
ledger,morphemes,ledger,remove
ledger,morphemes,ledg,add
ledger,morphemes,-er,add
"""


def corrections(folder, rows):
    return write(folder, "fixes.csv", HEADER + rows)


def own_tables(folder):
    return {
        "size": write(folder, "size.csv", "word,label\ndog,small\nbook,small\nwho,small\n"),
        "nrc": write(folder, "nrc.txt", "dog\tjoy\t1\ndog\tfear\t1\ncat\tjoy\t1\ncat\tfear\t0\n"),
    }


def cells(dataset, text, column):
    tokens = pd.concat(annotate_text(dataset, text))
    return dict(zip(tokens["text"], tokens[column], strict=True))


def assert_same_tables(ours, theirs):
    assert ours.tables == theirs.tables
    for name in ours.tables:
        pd.testing.assert_frame_equal(ours.table(name), theirs.table(name), obj=name)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrected")
    return build_en(folder / "en", labels=own_tables(folder), corrections=corrections(folder, ENGLISH))


def test_the_tables_have_the_corrections_under_their_own_source(english):
    assert lexkit.validate(english) == []
    assert of(english, "lexnames", "cat") == ["noun.person"]
    assert of(english, "lexnames", "cat", "source") == ["user-corrections"]
    assert of(english, "lexnames", "book") == ["noun.artifact", "noun.possession", "verb.social"]
    assert of(english, "lexnames", "driver") == []
    assert sorted(of(english, "sememes", "dog")) == ["AnimalHuman|动物", "sekrit|秘"]
    assert of(english, "pos", "dog") == ["noun"]
    assert of(english, "pos", "who") == ["det", "pron"]
    assert of(english, "size", "dog") == ["hugeish"]
    assert of(english, "size", "book", "sense_id") == ["book%1:10:00::", "book%2:41:00::"]
    assert of(english, "morphemes", "ledger") == of(english, "morphology", "ledger", "surface")
    assert of(english, "morphemes", "ledger") == ["ledg", "er"]


def test_show_and_find_have_them(cli, english):
    assert "noun.animal" not in cli("show", english.path, "cat").stdout
    assert cli("find", english.path, "lexnames=noun.animal").stdout.count("cat") == 0
    assert "cat" in cli("find", english.path, "lexnames=noun.person").stdout
    assert [part["surface"] for part in lexkit.describe(english, "ledger")["word_parts"]] == ["ledg", "er"]
    counts = english.table("label_names").set_index("label")["words"]
    assert counts["noun.animal"] == 2  # dog and hound


def test_running_text_has_them(english):
    text = "The cats and the driver saw the dogs on the road."
    lexnames = cells(english, text, "lexnames")
    assert [lexnames[word] for word in ("cats", "driver", "dogs")] == ["noun.person", "", "noun.animal"]
    assert lexnames["road"] == "noun.artifact; noun.location"
    assert "livestock" not in cells(english, text, "sememes")["dogs"]
    assert cells(english, "They will book it.", "tag")["book"] == "noun"
    emotions = cells(english, text, "nrc")
    assert [emotions[word] for word in ("cats", "dogs", "road")] == ["joy", "fear", "fear"]


def test_a_table_of_words_has_them(english):
    found = annotate(english, pd.DataFrame({"word": ["cats", "dog"]}))
    assert found["lexnames"].tolist() == ["noun.person", "noun.animal"]
    assert found["nrc"].tolist() == ["joy", "fear"]


def test_a_shareable_export_is_that_of_a_build_without_them(english, tmp_path):
    plain = shared(build_en(tmp_path / "plain", labels=own_tables(tmp_path)), tmp_path / "expected")
    copy = lexkit.export(english, tmp_path / "copy", format="parquet")
    assert_same_tables(shared(copy, tmp_path / "out"), plain)
    text = lexkit.export(english, tmp_path / "text", format="csv", shareable=True)
    for sign in ("sekrit", "hugeish", "corrections", "uncorrected"):
        assert sign not in everything(tmp_path / "out") + everything(text)


def test_an_edit_builds_again_and_each_idle_row_is_reported(cli, tmp_path):
    def build(rows):
        result = cli("build-en", "--out", tmp_path / "en", "--corrections", corrections(tmp_path, rows))
        assert result.exit_code == 0, result.output
        return " ".join(result.stderr.split())

    build("cat,lexnames,noun.animal,remove\n")
    assert "up to date" in build("cat,lexnames,noun.animal,remove\n")
    problems = {
        "wombat,pos,noun,add": "the dataset has no word 'wombat'",
        "cat,colours,red,add": "there is no label table 'colours'",
        "cat,sememes,route,add,cat%9": "'cat' has no sense 'cat%9'; it has cat%1:05:00::",
        "cat,lexnames,noun.animol,remove": "lexnames has no label 'noun.animol'. Did you mean: noun.animal",
        "cat,sememes,route,remove": "no source gives 'cat' route|道路 in sememes",
        "cat,pos,noun,add": "'cat' already has noun",
        "cat,pos,verb,add,cat.n.01": "the labels of pos belong to whole words",
        "cat,morphemes,ca,add": "the morphemes ca, cat do not spell 'cat'",
    }
    report = build("\n".join(problems))
    for line, message in enumerate(problems.values(), 2):
        assert f"line {line}: {message}" in report
    assert "applied 0 of 8" in report
    assert of(lexkit.load(tmp_path / "en"), "lexnames", "cat") == ["noun.animal"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("cat,pos,verb,add\nCat,pos,verb,remove", "line 2 adds verb to 'cat', and line 3 removes"),
        ("cat,pos,verb,add\ncat,pos,v.,remove", "line 2 adds verb to 'cat', and line 3 removes"),
        ("cat,lexnames,noun.act,add,cat.n.01\ncat,lexnames,noun.food,add,cat.n.01", "a sense has only one"),
        ("cat,pos,verb,swap", "line 2: the action must be add or remove"),
    ],
)
def test_rows_that_cannot_be_obeyed_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        build_en(tmp_path / "en", corrections=corrections(tmp_path, rows))
    assert not (tmp_path / "en").exists()


@pytest.mark.usefixtures("chinese_sources")
def test_a_category_takes_its_levels_along(tmp_path):
    rows = "道路,categories,Bn,remove\n银河,categories,cb23a,remove\n银河,categories,泛称,add\n"
    rows += "研究,synonym_groups,Db09B02,add\n"
    options = {"without": ["moedict-revised"]}
    dataset = build_zh(tmp_path / "zh", corrections=corrections(tmp_path, rows), **options)
    assert lexkit.validate(dataset) == []
    assert of(dataset, "synonym_groups", "道路", "group") == ["Db09B02"]
    assert of(dataset, "synonym_groups", "研究", "mark") == ["#"]
    assert of(dataset, "categories", "银河", "level") == [1, 2]
    found = cells(dataset, "研究道路，银河。", "categories")
    assert [found[word] for word in ("研究", "道路", "银河")] == [*["D; Db; Db09; Db09B"] * 2, "A; Aa"]
    assert Corrections(dataset).forbid("categories", "道路", "Bn11A")
    plain = shared(build_zh(tmp_path / "plain", **options), tmp_path / "expected")
    assert_same_tables(shared(dataset, tmp_path / "out"), plain)


def test_a_removed_label_is_never_predicted(completed, tmp_path):
    def predicted(dataset, glosses):
        rows = dataset.predictions(glosses=glosses)
        return set(map(tuple, rows[["word", "label"]].to_numpy().tolist()))

    def guessed(dataset):
        asked = pd.DataFrame({"word": ["quotal"], "definition": ["a pink tree"]})
        return annotate(dataset, asked, min_confidence=0)["sememes"][0]

    removed = pd.DataFrame(
        [("quotal", "tree", None), ("quafen", "fish", "quafen%fish"), ("cat", "red", "cat%stone")],
        columns=["word", "label", "sense_id"],
    ).assign(table="sememes", action="remove", source="user-corrections")
    dataset = lexkit.write_dataset(tiny_gaps.draft(corrections=removed), tmp_path / "data")
    dataset = complete(dataset, ["sememes"])
    pairs = {("quotal", "tree"), ("quafen", "fish")}
    for glosses in (True, False):
        assert pairs <= predicted(completed, glosses)
        assert not pairs & predicted(dataset, glosses)
    assert ("cat", "red") in predicted(dataset, glosses=True)  # in its other sense
    assert "tree" in guessed(completed)
    assert "tree" not in guessed(dataset)
