"""Users' files in a build, and the tables on their way out."""

import csv
import io
import json

import pandas as pd
import pytest
from openpyxl import load_workbook
from test_build_en import isolate
from test_build_zh import isolate as isolate_chinese

import lexkit
import tiny_chinese
import tiny_english
from lexkit_recipes import annotate, build_en, build_zh, import_multird

MINE = (
    'word,pos,definition\nZorbing,n./v.,"rolling, in a ball"\ndog,,=a sausage\nroad,noun,Cars go along it.\n'
)


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def of(dataset, table, word, column="label"):
    return dataset.table(table).query("word == @word")[column].tolist()


@pytest.fixture(scope="module", autouse=True)
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder)
        isolate_chinese(patch, folder)
        patch.setattr("lexkit_recipes._english.in_background", tiny_chinese.in_this_process)
        patch.setattr(
            "lexkit_recipes.pipeline._own_files.words_with_frequencies", tiny_chinese.no_frequencies
        )
        tiny_english.use_mirror(folder / "mirror", patch)
        yield folder / "mirror"


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    sizes = write(folder, "sizes.tsv", "Word\tSize\nDog\tsmall\ncat\tsmall\nroad\tlong\nmoon\tbig\n")
    return build_en(folder / "en", dictionary=write(folder, "mine.csv", MINE), labels={"size": sizes})


@pytest.fixture
def chinese_sources(tmp_path, monkeypatch):
    tiny_chinese.use_mirror(tmp_path / "mirror", monkeypatch)


@pytest.fixture
def chinese(tmp_path, chinese_sources):
    return build_zh(
        tmp_path / "zh", dictionary=write(tmp_path, "mine.txt", "【網紅】wǎnghóng 〈名〉網上的名人。")
    )


def test_a_dictionary_adds_words_definitions_and_tags(english):
    assert lexkit.validate(english) == []
    assert of(english, "definitions", "dog", "definition")[-1] == "=a sausage"
    assert of(english, "pos", "zorbing") == ["noun", "verb"]
    assert "".join(of(english, "morphemes", "zorbing")) == "zorbing"
    splits = english.table("definitions").set_index("definition")["split"]
    assert splits["Cars go along it."] == "withheld"  # It is a test query.


def test_a_label_table_is_reported_like_any_other(english):
    assert lexkit.stats(english)["tables"]["size"]["commonest"][0] == {"label": "small", "words": 2}


def test_a_label_file_may_name_senses(tmp_path, english, caplog):
    sense = of(english, "senses", "dog", "sense_id")[0]
    tied = write(tmp_path, "tied.csv", f"word,Sense ID,label\ndog,{sense},pet\ndog,,short\ncat,{sense},pet\n")
    numbered = write(tmp_path, "numbered.csv", "word,sense_id,label\ndog,1,pet\n")
    dataset = build_en(tmp_path / "en", labels={"tied": tied, "numbered": numbered})
    rows = dataset.table("tied").fillna("").set_index("label")
    assert rows["sense_id"].to_dict() == {"pet": sense, "short": ""} and set(rows["word"]) == {"dog"}
    assert "sense_id" not in dataset.table("numbered") and "holds in all senses" in caplog.text


def test_a_list_of_words_with_no_senses_builds_and_labels_text(tmp_path):
    dataset = build_en(tmp_path / "en", words=write(tmp_path, "words.txt", "ouch\n"))
    assert annotate(dataset, "Ouch, Anna!")["sense_id"].isna().all()


def test_a_word_list_limits_the_build_and_labels_undefined_words(cli, tmp_path):
    words = write(tmp_path, "words.txt", "Dog\ncat\nroad\nundrivers\nnull\nbook\n")
    assert cli("build-en", "--out", tmp_path / "en", "--words", words).exit_code == 0
    dataset = lexkit.load(tmp_path / "en")
    assert dataset.table("words").query("benchmark")["word"].tolist() == [
        "book",
        "cat",
        "dog",
        "null",
        "road",
        "undrivers",
    ]
    assert "".join(of(dataset, "morphemes", "undrivers")) == "undrivers"
    assert set(dataset.table("queries")["test_set"]) >= {"seen", "unseen"} and lexkit.validate(dataset) == []
    write(tmp_path, "words.txt", "undrivers\n")
    assert build_en(tmp_path / "en", words=words).manifest["tables"]["words"]["rows"] == 1


def test_a_chinese_list_labels_words_that_no_dictionary_has(tmp_path, chinese_sources):
    dataset = build_zh(tmp_path / "zh", words=write(tmp_path, "words.txt", "人物\n銀河\n"))
    assert dataset.table("words")["word"].tolist() == ["人物", "银河"]
    assert [of(dataset, name, "人物")[-1] for name in ("categories", "morphemes", "pos")] == [
        "Aa01A",
        "物",
        "名",
    ]


def test_a_chinese_dictionary_can_stand_alone(chinese, tmp_path):
    assert of(chinese, "definitions", "网红", "definition") + of(chinese, "pos", "网红") == [
        "网上的名人。",
        "名",
    ]
    alone = build_zh(
        tmp_path / "alone", dictionary=[tmp_path / "mine.txt"], without=["moedict-revised", "moedict-csld"]
    )
    assert alone.table("words").query("benchmark")["word"].tolist() == ["网红"]


def test_hownets_record_text_gives_the_sememes(tmp_path):
    records = write(tmp_path, "HowNet.txt", "NO.=1\nW_C=猫\nW_E=cat\nDEF={pet|宠物}\n")
    assert of(build_en(tmp_path / "en", hownet=records), "sememes", "cat") == ["pet|宠物"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["--labels", "../x={file}"], "cannot be called '../x'"),
        (["--labels", "Definitions={file}"], "cannot be called 'definitions'"),
        (["--labels", "{file}"], "NAME=FILE"),
        (["--dictionary", "{file}.absent"], "is not a file"),
        (["--dictionary", "{file}", "--columns", "Head=word"], "--columns cannot map 'head'"),
        (["--dictionary", "{file}", "--encoding", "klingon"], "is not an encoding"),
        (["--hownet", "{file}"], "no record with W_E="),
    ],
)
def test_a_mistake_gets_a_message_and_no_dataset(cli, tmp_path, option, message):
    file = write(tmp_path, "labels.csv", "word,label\nmoon,big\n")
    result = cli("build-en", "--out", tmp_path / "en", *(part.format(file=file) for part in option))
    assert result.exit_code and message in result.stderr and not (tmp_path / "en").exists()


def test_annotate_keeps_every_row_and_column_and_segments_new_words(cli, english, tmp_path):
    file = write(tmp_path, "list.csv", "id;Word;pos;note\n007;DOG;mine;=1+1\n2;;;-1.5\n3;cat drivers;;nan\n")
    rows = list(csv.DictReader(io.StringIO(cli("annotate", english.path, file).stdout)))
    assert [(row["id"], row["Word"], row["pos"], row["note"]) for row in rows] == [
        ("007", "DOG", "mine", "'=1+1"),
        ("2", "", "", "-1.5"),
        ("3", "cat drivers", "", "nan"),
    ]
    assert [rows[0][name] for name in ("lexkit_pos", "size", "sememes")] == [
        "noun",
        "small",
        "AnimalHuman|动物; livestock|牲畜",
    ]
    assert rows[2]["morphemes"].replace("; ", "") == "catdrivers" and rows[2]["zipf"] == ""
    annotate(english, file, tmp_path / "out.xlsx")
    cell = load_workbook(tmp_path / "out.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_csv_and_json_lines_hold_every_row_and_no_formula(cli, english, tmp_path):
    for kind in ("csv", "jsonl"):
        assert cli("export", english.path, "--format", kind, "--out", tmp_path / kind).exit_code == 0
    lines = (tmp_path / "jsonl/definitions.jsonl").read_text(encoding="utf-8").splitlines()
    texts = english.table("definitions")["definition"].tolist()
    assert [json.loads(line)["definition"] for line in lines] == texts
    assert pd.read_csv(tmp_path / "csv/definitions.csv")["definition"].tolist() == [
        text.replace("=", "'=") for text in texts
    ]
    assert (
        "will not be replaced" in cli("export", english.path, "--format", "csv", "--out", english.path).stderr
    )


@pytest.mark.parametrize("kind", ["csv", "jsonl", "multird"])
def test_a_shareable_export_leaves_out_closed_text_and_says_so(cli, chinese, tmp_path, kind):
    result = cli("export", chinese.path, "--format", kind, "--out", tmp_path / "out", "--shareable")
    assert "definitions from moedict-revised" in result.stderr and "from user-dictionary" in result.stderr
    everything = "".join(file.read_text("utf-8", "replace") for file in (tmp_path / "out").iterdir())
    assert "Bn11A" in everything and "供人" not in everything and "网上" not in everything


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_multird_there_and_back_is_the_same(request, cli, language, tmp_path):
    dataset = request.getfixturevalue(language)
    lexkit.export(dataset, tmp_path / "out", format="multird")
    assert cli("import-multird", tmp_path / "out", "--out", tmp_path / "back").exit_code == 0
    back = lexkit.load(tmp_path / "back")
    for name in ("words", "definitions", "queries", *dataset.label_tables):
        ours, theirs = (
            copy.table(name).drop(columns=["source", "sense_id", "pos"], errors="ignore").fillna("")
            for copy in (dataset, back)
        )
        assert sorted(theirs.itertuples(index=False)) == sorted(
            ours.drop_duplicates().itertuples(index=False)
        ), name
    if language == "english":
        row = json.loads((tmp_path / "out/data_train.json").read_bytes())[0]
        assert list(row) == ["word", "lexnames", "root_affix", "sememes", "definitions"]


def test_the_authors_english_folder(tmp_path, caplog):
    def rows(*pairs):
        labels = {"lexnames": ["adv.all"], "root_affix": ["ly"], "sememes": ["rash"]}
        return json.dumps([{"word": word, "definitions": text} | labels for word, text in pairs])

    write(
        tmp_path,
        "data_train.json",
        rows(("slyly", "in a sly way"), ("madly", " "), ("madly", "in a mad way")),
    )
    write(tmp_path, "data_test_500_rand1_unseen.json", rows(("madly", "like a madman")))
    write(tmp_path, "target_words.txt", "null\nslyly\n")
    dataset = import_multird(tmp_path, tmp_path / "out")
    assert dataset.table("words")["word"].tolist() == ["madly", "null", "slyly"]
    assert dataset.table("definitions")["split"].tolist() == ["unseen", "train"]
    assert of(dataset, "morphemes", "slyly") == ["sly", "ly"] and "(line 2)" in caplog.text
    write(tmp_path, "data_dev.json", '[{"headword": "x"}]')
    with pytest.raises(lexkit.InputError, match=r"data_dev\.json does not have the authors' layout"):
        import_multird(tmp_path, tmp_path / "out")


def test_the_authors_chinese_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("lexkit_recipes._multird.words_with_frequencies", tiny_chinese.no_frequencies)
    entries = {
        f"{sign}号": {"POS": ["名"] * (sign != "乙"), "definition_words": [["第", sign], ["某", sign]]}
        for sign in "甲乙丙丁戊己庚辛壬癸子丑"
    }
    files = {
        "description_sense.json": entries,
        "description_byHand.json": {"丑号": {"definition_words": ["最后", "一个"]}},
        "hownet.json": {"甲号": [["次序"], ["次序", "符号"]]},
        "word_cilinClass.json": {"甲号": [["Dn04A01="], ["D"], ["Dn"], ["Dn04"], ["Dn04A"]]},
    }
    for name, content in files.items():
        write(tmp_path, name, json.dumps(content))
    dataset = import_multird(tmp_path, tmp_path / "out")
    assert of(dataset, "queries", "甲号", "query") + of(dataset, "queries", "丑号", "query") == [
        "第甲",
        "最后一个",
    ]
    assert of(dataset, "definitions", "甲号", "split") == ["unseen"] * 2 and of(dataset, "pos", "乙号") == []
    assert of(dataset, "sememes", "甲号") + of(dataset, "categories", "甲号") == [
        "次序",
        "符号",
        "D",
        "Dn",
        "Dn04",
        "Dn04A",
    ]
