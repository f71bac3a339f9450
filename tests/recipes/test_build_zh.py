"""`lexkit build-zh`, and the reports on its dataset, on small sources."""

import json
import pickle

import pytest
from rich.cells import cell_len

import lexkit
import tiny_chinese
from lexkit import Language
from lexkit_recipes import build_zh


def isolate(patch, folder):
    """Hide any OpenHowNet, and spare each build the seconds that wordfreq's Chinese takes to load."""
    patch.setenv("HOME", str(folder))
    patch.setenv("LEXKIT_HOME", str(folder / "home"))
    patch.setattr("lexkit_recipes._chinese.words_with_frequencies", tiny_chinese.no_frequencies)
    patch.setattr("lexkit_recipes._chinese.read_jieba_dictionary", tiny_chinese.few_jieba_words)
    for module in ("_chinese", "readers._moedict"):
        patch.setattr(f"lexkit_recipes.{module}.in_background", tiny_chinese.in_this_process)


@pytest.fixture
def sources(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    tiny_chinese.use_mirror(tmp_path / "mirror", monkeypatch)
    return tmp_path / "mirror"


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """The one build with real frequencies and a second process."""
    folder = tmp_path_factory.mktemp("chinese")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        patch.setattr("lexkit_recipes._chinese.read_jieba_dictionary", tiny_chinese.few_jieba_words)
        tiny_chinese.use_mirror(folder / "mirror", patch)
        return build_zh(folder / "zh")


def of(dataset, table, word, *columns):
    rows = dataset.table(table).query("word == @word").fillna({"pos": ""})
    return rows[list(columns)].to_numpy().tolist() if columns[1:] else rows[columns[0]].tolist()


def names(dataset, table):
    rows = dataset.table("label_names").query("table == @table").fillna({"parent": ""})
    return {label: rest for _, label, *rest in rows.to_numpy().tolist()}


def test_every_word_that_a_source_knows_is_there_but_only_defined_ones_are_benchmark(dataset):
    words = dataset.table("words").set_index("word")
    assert not words["benchmark"][["人物", "北京", "大银行", "丂", "这个"]].any()
    assert not {"這個", "狗发"} & set(words.index)  # jieba adds only common words in Simplified script
    assert of(dataset, "pos", "北京", "label", "source") == [["名", "cc-cedict"]]


@pytest.mark.parametrize(
    ("word", "traditional", "pinyin", "translations"),
    [
        ("北京", "北京", "běi jīng", ["Beijing"]),
        ("行", "行", "xíng; háng", ["to walk", "row", "trade", "firm"]),
        ("发", "發", "fā; fà", ["to send out", "hair"]),
        ("绿", "綠", "lǜ", ["green"]),
        ("银行", "銀行", "yín háng", ["bank"]),
        ("大银行", "大銀行", "dà yín háng", []),
    ],
)
def test_readings_and_translations(dataset, word, traditional, pinyin, translations):
    assert of(dataset, "words", word, "traditional", "pinyin") == [[traditional, pinyin]]
    assert of(dataset, "translations", word, "translation") == translations


def test_a_placeholder_is_no_sememe_of_a_character_or_of_its_simplified_form(dataset):
    assert [of(dataset, "sememes", word, "label") for word in ("丂", "发")] == [[], ["study|学"]]


def test_definitions_keep_their_usage(dataset):
    rows = dataset.table("definitions").query("word == '道路'")
    assert rows[["language", "usage"]].fillna("").to_numpy().tolist() == [["zh", ""], ["zh", "literary"]]


def test_cilins_lines_keep_their_marks(dataset):
    assert of(dataset, "synonym_groups", "道路", "group", "mark") == [["Bn11A01", "="], ["Db09B02", "#"]]
    assert list(dataset.manifest["tables"]["synonym_groups"]["terms"]) == ["cilin"]


def test_every_label_has_a_name_a_parent_and_a_count(dataset):
    categories, sememes = names(dataset, "categories"), names(dataset, "sememes")
    assert set(categories) == set(dataset.table("categories")["label"])
    assert categories["A"] == ["人", "", 2, "cilin-names"]
    assert categories["Aa01A"] == ["人士 人物 大家", "Aa01", 2, "cilin-names"]
    assert categories["Bn11"] == ["路 道路 路途", "Bn", 4, "cilin"]
    assert sememes["route|道路"] == ["道路", "facilities|设施", 2, "sememe-taxonomy"]
    assert sememes["?|无名"][:2] == ["无名", "thing|万物"]
    assert sememes["thing|万物"][:3] == ["万物", "", 4]
    assert sememes["study|学"] == ["学", "", 2, "hownet-zh"] and "bird|禽" not in sememes
    assert names(dataset, "pos")["动"][0] == "动词"


def test_a_mirror_that_lacks_sources_builds_only_when_told(cli, sources, tmp_path):
    absent = ["cilin-names", "sememe-taxonomy", "cc-cedict"]
    for name in absent:
        (sources / f"{name}.tar.xz").unlink()
    assert cli("build-zh", "--out", tmp_path / "zh").exit_code != 0
    assert cli("build-zh", "--out", tmp_path / "zh", "--skip-missing").exit_code == 0
    dataset = lexkit.load(tmp_path / "zh")
    assert all(f"lexkit sources fetch {name}" in " ".join(dataset.notes) for name in absent)
    assert names(dataset, "categories")["A"] == ["人士 人物", "", 2, "cilin"]
    assert names(dataset, "sememes")["route|道路"][:2] == ["道路", ""]
    assert of(dataset, "words", "银河", "traditional", "pinyin") == [["銀河", "yín hé"]]


@pytest.mark.parametrize("name", ["label_names", "translations", "synonym_groups", "morphology"])
def test_a_users_table_keeps_a_name_that_lexkit_took_later(sources, tmp_path, name):
    (tmp_path / "mine.csv").write_text("word,label\n道路,mine\n", "utf-8")
    dataset = build_zh(tmp_path / "zh", labels={name: tmp_path / "mine.csv"})
    assert of(dataset, name, "道路", "label") == ["mine"] and not dataset.has(name)
    assert (f"table {name} is left out" in " ".join(dataset.notes)) == (name != "morphology")
    assert lexkit.validate(dataset) == []


def test_words_are_simplified_merged_and_defined(dataset):
    words = dataset.table("words").set_index("word")
    assert {"发", "睡着", "土著", "炳著", "猫"} <= set(words.index)
    assert not {"發", "髮", "迷途", "{[8e40]}", "\U000f59dd"} & set(words.index)
    assert all(Language.of("zh").normalize_word(word) == word for word in words.index)
    assert of(dataset, "definitions", "发", "definition", "pos") == [["送出。", "动"], ["头上的毛。", "名"]]
    assert words.loc["研究", "zipf"] > 4
    assert words["benchmark"][["研究", "银河", "猫"]].tolist() == [True, True, False]
    assert lexkit.validate(dataset) == []


def test_definitions_keep_only_their_defining_text(dataset):
    assert of(dataset, "definitions", "道路", "definition", "source") == [
        ["供人通行的地方。", "moedict-revised"],
        ["比喻门径。", "moedict-csld"],
    ]
    assert of(dataset, "definitions", "路", "definition") == ["行走的途径。"]
    assert of(dataset, "definitions", "逗号", "definition") == ["用来隔开句子里各部分的符号。"]
    assert of(dataset, "definitions", "把", "pos") == ["介", "量", ""]


def test_a_cross_reference_is_resolved_unless_its_target_is_held_out(sources, tmp_path):
    outcomes = set()
    for seed in range(8):
        dataset = build_zh(tmp_path / "zh", seed=seed)
        split = of(dataset, "definitions", "道路", "split")[0]
        expected = of(dataset, "definitions", "道路", "definition") if split == "train" else []
        for word in ("路途", "衜"):
            assert of(dataset, "definitions", word, "definition") == expected
            assert of(dataset, "words", word, "benchmark") == [bool(expected)]
        outcomes.add(split == "train")
    assert outcomes == {True, False}


def test_pos_is_a_set_from_the_first_source_that_has_one(dataset):
    pos = {word: of(dataset, "pos", word, "label", "source") for word in ("发", "研究", "狗", "画蛇添足")}
    assert pos == {
        "发": [["动", "moedict-revised"], ["名", "moedict-revised"]],
        "研究": [["动", "hownet-glossary"], ["名", "hownet-glossary"]],
        "狗": [["名", "jieba"]],
        "画蛇添足": [],  # jieba tags it `i`
    }


def test_sememes_get_their_english_halves(dataset):
    labels = [of(dataset, "sememes", word, "label") for word in ("道路", "人士", "研究")]
    assert labels == [["route|道路"], ["human|人"], ["?|无名", "study|学"]]


def test_morphemes_are_characters(dataset):
    assert of(dataset, "morphemes", "画蛇添足", "label") == list("画蛇添足")


def test_test_sets_are_apart_and_say_where_they_come_from(dataset):
    queries = dataset.table("queries")
    queries = queries[queries["kind"].isna()]
    sizes = {"description": 200, "question": 100, "dev": 100, "seen": 1, "unseen": 1}
    assert queries["test_set"].value_counts().to_dict() == sizes
    drawn = queries["test_set"].isin(["seen", "unseen"])
    assert set(queries["source"][~drawn]) == {"model-written"}
    assert not set(queries["word"][drawn]) & set(queries["word"][~drawn])
    for row in queries[drawn].itertuples():
        split = "train" if row.test_set == "seen" else "unseen"
        assert [row.query, split] in of(dataset, "definitions", row.word, "definition", "split")
    assert "model-written stand-ins" in dataset.notes[0]
    assert "drawn with seed 0" in dataset.notes[1]


def test_each_table_has_its_own_terms(dataset):
    terms = {name: table["terms"] for name, table in dataset.manifest["tables"].items()}
    assert terms["definitions"] == {"moedict-csld": "CC BY-NC-ND 4.0", "moedict-revised": "CC BY-ND 3.0 TW"}
    assert list(terms["categories"]) == ["cilin"]
    assert terms["pos"]["jieba"] == "MIT"
    assert "not recorded" not in json.dumps(terms)
    assert "Do not pass on `definitions` and `queries`" in (dataset.path / "README.md").read_text("utf-8")


def test_stats_report_cilin_level_by_level(cli, dataset, tmp_path):
    levels = lexkit.stats(dataset)["tables"]["categories"]["levels"]
    assert [level["labels"] for level in levels.values()] == [4, 4, 4, 4]
    assert [level["commonest"][0]["label"] for level in levels.values()] == ["B", "Bn", "Bn11", "Bn11A"]
    assert levels["4"]["per_word"]["max"] == 2
    text = cli("stats", dataset.path, "--html", tmp_path / "stats.html").stdout
    assert "Commonest at level 3: Bn11" in text
    assert "Commonest at level 4" in (tmp_path / "stats.html").read_text("utf-8")
    coverage = text.split("All words: coverage\n")[1].split("\n\n")[0].splitlines()
    assert any("名" in line for line in coverage)
    assert len({cell_len(line.rstrip()) for line in coverage}) == 1


def test_show_gives_all_of_a_words_categories_by_level(cli, dataset):
    assert 'level 1: B "物", D "道路"\n    level 2: Bn ' in cli("show", dataset.path, "道路").stdout
    assert "level 4: Cb23A" in cli("show", dataset.path, "銀河").stdout


def test_two_builds_give_the_same_bytes(sources, tmp_path, monkeypatch):
    first = build_zh(tmp_path / "first")
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "other"))
    assert build_zh(tmp_path / "second").manifest == first.manifest


@pytest.mark.parametrize(
    ("encoding", "newline", "separator"),
    [("gb18030", "\r\n", " "), ("utf-8-sig", "\n", "\t"), ("utf-16", "\r", ",")],
)
def test_own_cilin_as_people_save_it(cli, sources, tmp_path, encoding, newline, separator):
    lines = [
        "同义词词林",
        "",
        "A 人",
        "Aa01A 狗",
        *(line.replace(" ", separator) for line in tiny_chinese.CILIN),
    ]
    (tmp_path / "own.txt").write_bytes(newline.join(lines).replace("Cb23A", "cb23a").encode(encoding))
    pinned = build_zh(tmp_path / "pinned")
    assert cli("build-zh", "--out", tmp_path / "zh", "--cilin", tmp_path / "own.txt").exit_code == 0
    own = lexkit.load(tmp_path / "zh")
    assert own.table("categories").equals(pinned.table("categories"))
    assert own.table("synonym_groups").equals(pinned.table("synonym_groups"))
    assert names(own, "categories")["Aa01A"] == ["狗", "Aa01", 2, "cilin"]
    assert own.manifest["sources"]["cilin"]["version"] == "own copy"


def test_openhownet_takes_the_place_of_hownet_zh(sources, tmp_path):
    sense = {"No": "1", "en_word": "dog", "ch_word": "狗", "Def": "{livestock|牲畜}RMK={bird|禽}"}
    sense |= {"en_grammar": "noun", "ch_grammar": "noun"}
    (tmp_path / "sememe_all").write_bytes(pickle.dumps({"livestock|牲畜": 1, "bird|禽": 1}))
    (tmp_path / "HowNet_dict_complete").write_bytes(pickle.dumps({"1": sense}))
    (tmp_path / "sememe_triples_taxonomy.txt").write_text("livestock|牲畜 hypernym bird|禽\n", "utf-8")
    dataset = build_zh(tmp_path / "zh", hownet=tmp_path)
    assert names(dataset, "sememes")["livestock|牲畜"] == ["牲畜", "bird|禽", 1, "openhownet"]
    rows = dataset.table("sememes")
    assert rows[["word", "label", "source"]].to_numpy().tolist() == [["狗", "livestock|牲畜", "openhownet"]]


@pytest.mark.parametrize(
    "name", ["moedict-revised", "moedict-csld", "cilin", "hownet-zh", "hownet-synsets", "hownet-glossary"]
)
def test_a_missing_source_is_named_with_how_to_supply_it(cli, sources, tmp_path, name):
    (sources / f"{name}.tar.xz").unlink()
    stopped = cli("build-zh", "--out", tmp_path / "zh")
    assert stopped.exit_code == 1
    hints = [
        name,
        "LEXKIT_MIRROR",
        "--skip-missing",
        {"cilin": "--cilin", "hownet-zh": "--hownet"}.get(name, ""),
    ]
    assert [hint for hint in hints if hint not in stopped.stderr] == []
    assert f"Built without {name}" in cli("build-zh", "--out", tmp_path / "zh", "--skip-missing").stderr
    assert lexkit.stats(tmp_path / "zh")["missing_sources"] == {name: "not available"}


def test_with_no_labels_every_defined_word_is_a_candidate(sources, tmp_path):
    dataset = build_zh(tmp_path / "zh", without=["cilin", "hownet-zh"])
    assert dataset.label_tables == ["pos", "morphemes"]
    assert set(dataset.table("words").query("benchmark")["word"]) == set(dataset.table("definitions")["word"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            [f"--without={name}" for name in ("moedict-revised", "moedict-csld", "cc-cedict")],
            "without all of",
        ),
        (["--cilin", "absent.txt"], "absent.txt is not a file"),
        (["--cilin", "words.txt"], "words.txt has no line like"),
        (["--cilin", "words.txt", "--without", "cilin"], "contradict"),
    ],
)
def test_mistakes_get_a_message(cli, sources, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("道路\n银河\n", "utf-8")
    result = cli("build-zh", *options)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert not (tmp_path / "data" / "zh").exists()
