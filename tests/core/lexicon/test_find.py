import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexkit
from tiny_lexicon import rows

FORMAT_1 = Path(__file__).parents[2] / "format-1/dataset"


def found(dataset, *conditions, **options):
    return " ".join(row["word"] for row in lexkit.find(dataset, *conditions, **options))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("sememes=beast|走兽", "dog mouse"),
        ("Sememes = BEAST", "dog mouse"),
        ("sememes=走兽", "dog mouse"),
        ("sememes=animalhuman", "dog mouse sparrow"),
        ("lexnames=noun.tops", "animal"),
        ("lexnames=Unique beginners", "animal"),
        ("lexnames=animal", "dog"),
        ("morphemes=spect", "respect inspect"),
        ("morphemes=see", "respect inspect"),
        ("morphemes=machine", "machinist"),
        ("morphemes=-ology", "zoology"),
        ("suffix=-logy", "zoology"),
        ("morphology=machin", "machinist"),
        ("root=spect", "respect inspect"),
        ("prefix=un-", "unhappy"),
        ("pos=v.", "respect inspect go by"),
    ],
)
def test_a_label_is_found_by_code_name_or_half(en, condition, words):
    assert found(en, condition) == words


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("categories=aa", "人 人类 人士 人物 生人"),
        ("categories=老少", "男人 男子"),
        ("categories＝男女 老少", "男人 男子"),
        ("categories=Aa01A02", "人类 生人"),
        ("synonym_groups=Aa01A01", "人 人士 人物"),
        ("synonym_groups=aa01a01=", "人 人士 人物"),
        ("synonym_groups=Ab01", "男人 男子"),
        ("pos=noun", "人"),
    ],
)
def test_cilin_is_searched_at_every_level(zh, condition, words):
    assert found(zh, condition) == words


def test_conditions_and_a_pattern_intersect(en, zh):
    assert found(en, "sememes=beast", "sememes=tool") == "mouse"
    assert found(en, "root=spect", pattern="I*") == "inspect"
    assert found(en, pattern="m?[!c]*e") == "mouse"
    assert found(zh, "categories=A", pattern="？類") == "人类"


def test_the_command_prints_lines_or_json(cli, en):
    assert cli("find", en.path, "root=spect").stdout == "respect\ninspect\n"
    printed = cli("find", en.path, "root=spect", "--pattern", "in*", "--json").stdout
    assert json.loads(printed) == [{"word": "inspect", "zipf": 3.6}]
    nothing = cli("find", en.path, "root=spect", "prefix=un")
    assert (nothing.exit_code, nothing.stdout, nothing.stderr) == (0, "", "No word meets every condition.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sememes=baest"], "sememes has no label 'baest'. Did you mean: beast|走兽?"),
        (["root=spekt"], 'Did you mean: spect "look, see"?'),
        (["prefix=spect"], "prefix has no label 'spect'"),
        (["sememes=\udcff"], "sememes has no label"),
        (["moods=glad"], "no label table 'moods'; it has pos, lexnames"),
        (["beast"], "does not have the form TABLE=LABEL"),
        (["sememes="], "does not have the form TABLE=LABEL"),
        (["--pattern", "*" * 65], "from 1 to 64 characters"),
        ([], "Give a condition"),
    ],
)
def test_a_mistake_gets_a_message(cli, en, arguments, message):
    result = cli("find", en.path, *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_users_table_keeps_its_name_and_its_letter_case(build):
    own = rows("word label", ("dog", "A"), ("car", "a"), ("go", "Big"), source="mine")
    dataset = build("en", root=own)
    assert [found(dataset, f"root={label}") for label in ("A", "a", "big")] == ["dog", "car", "go"]
    dataset = build("en", morphology=own, label_names=own, synonym_groups=own)
    assert found(dataset, "morphology=A", "label_names=A", "synonym_groups=A") == "dog"
    assert lexkit.describe(dataset, "dog")["morphology"] == []
    assert lexkit.Lexicon(dataset).similarity("dog", "dog", by="synonym_groups") == 1


def test_format_1_answers_and_says_what_it_lacks(cli):
    result = cli("find", FORMAT_1, "sememes=道路")
    assert sorted(result.stdout.split()) == ["highway", "road"]
    assert "build the dataset again" in result.stderr
    assert "build it again" in cli("find", FORMAT_1, "root=spect").stderr


@settings(max_examples=10)
@given(st.lists(st.sets(st.sampled_from("abcd"), min_size=1), min_size=1, max_size=40))
def test_find_and_describe_agree_with_the_table(tmp_path_factory, labels):
    labels = {f"w{number}": sorted(own) for number, own in enumerate(labels)}
    tables = {
        "words": rows("word", *labels, zipf=1.0, benchmark=False),
        "tags": rows("word label", *((word, label) for word in labels for label in labels[word]), source="x"),
    }
    dataset = lexkit.write_dataset(lexkit.Draft("xx", tables), tmp_path_factory.mktemp("any"))
    for word, own in labels.items():
        assert [row["label"] for row in lexkit.describe(dataset, word)["labels"]["tags"]] == own
        assert found(dataset, f"tags={own[0]}").split() == sorted(w for w in labels if own[0] in labels[w])
