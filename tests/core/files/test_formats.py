"""Word lists, the formats that have an index, and the messages about files that cannot be read."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tiny_files
from lexkit import InputError, Language
from lexkit.files import Hints, read_dictionary, read_table, read_text, read_words
from lexkit.files._table import read_whole_table
from tiny_files import CSV, ENGLISH, PAIRS, as_bytes, saved, stardict, zipped

EN, ZH = Language.of("en"), Language.of("zh")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return lambda: tmp_path_factory.mktemp("files")


def pairs_of(path):
    return read_dictionary(path, EN)[0][["word", "definition"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("road 1234\nice cream 56\ncatch 22 7", "road/ice cream/catch 22"),
        ("road 1234", "road"),
        ("word count\nroad 12\ncat 3", "road/cat"),
        ("road\t0.5\ncat\t1e-3", "road/cat"),
        ("road,12\ncatch 22,3", "road/catch 22"),
        ("road\t12\t0.5\ncatch 22\t3\t0.1", "road/catch 22"),
        ("   12 road\n    3 ice cream", "road/ice cream"),
        ("1. road\n2) ice cream\n10.cat", "road/ice cream/cat"),
        ("# Mine\n\n- road\n* -ness\n- [x] c#  # a language", "road/-ness/c#"),
        ("ice cream\ncatch 22", "ice cream/catch 22"),
        (
            "catch 22\nroute 66\nroad\n1. fc köln\n20 questions",
            "catch 22/route 66/road/1. fc köln/20 questions",
        ),
        ("catch 22", "catch 22"),
        ("term\nroad", "term/road"),
        ("front\nback", "front/back"),
        ("road, ice cream, cat", "road/ice cream/cat"),
        ("well, well\nroad\ncat", "well, well/road/cat"),
        ('{"vocab": ["road", "cat"]}', "road/cat"),
        ('{"version": 2, "name": "x", "words": ["road", "cat"]}', "road/cat"),
        ('{"version": "1.0", "entries": {"road": {}, "cat": {}}}', "road/cat"),
        ('{"version": "a form", "road": "a way"}', "version/road"),
        ('{"name": "x", "size": 2, "tokens": ["road", "cat"]}', "road/cat"),
        ('[["road", 12], ["cat", 3]]', "road/cat"),
        ("| word |\n|---|\n| road |", "road"),
        ("| Word |\n|---|\n| [road](a.md) |\n\nid | word\n-|-\n1 | cat", "road/cat"),
        ("road 12 noun\nbig 3 adjective", "road/big"),
        ("road n 120\nice cream noun 5\nrun v. 3", "road/ice cream/run"),
        ("road\tNN\t120\nran\tVBD\t3", "road/ran"),
        ("road,NOUN,120\nrun,VERB,3", "road/run"),
        ("lamp noun 45\nof preposition 3\nshe pronoun 4", "lamp/of/she"),
        ("lamp nn 45\nran vbd 3\nbig jj 9", "lamp/ran/big"),
        ("the at0 618\nof prf 294\nlamp nn1 33", "the/of/lamp"),
        ("maison nom 45\ncourir verbe 3", "maison/courir"),
        ("灯塔 名 45\n奔跑 动 3", "灯塔/奔跑"),
        ("猫 名詞 45\n走る 動詞 3", "猫/走る"),
        ("give in 45\nlook to 3", "give in/look to"),
        ("road n 9\nrun v 8\nbig adj 7\nhot dog 6", "road/run/big/hot dog"),
        ("120 road n\n3 run v", "road/run"),
        ("vitamin a 12\nroad 3\ncat 2", "vitamin a/road/cat"),
        ("proper noun\nphrasal verb", "proper noun/phrasal verb"),
        ('"a # b"\nroad # a way', "a # b/road"),
        ("雨伞 n 120", "雨伞"),
        ("雨伞\tn\t120\n奔跑\tv\t3", "雨伞/奔跑"),
        ("雨伞 名词 120\n奔跑 动词 3", "雨伞/奔跑"),
        ("雨伞 n 120\n云计算\n灯塔 45\n卡拉OK nz 3", "雨伞/云计算/灯塔/卡拉ok"),
        ("road (12)\ncat (3)", "road/cat"),
        ("road n.\n---\n; verbs\nrun (v.)", "road/run"),
        ("- **road**: a way\n- **cat** - a pet", "road/cat"),
        ("road|way\ta paved strip of land\ncat\ta pet", "road/way/cat"),
        ("plan b.\nroad\nre: cat", "plan b./road/re: cat"),
        ("云计算\n李小福 2 nr\n创新办\n好用", "云计算/李小福/创新办/好用"),
        ("一、雨伞(yǔ sǎn)\n二、道路 dàolù", "雨伞/道路"),
        ("雨伞 道路 奔跑\n灯塔 河流 大海", "雨伞/道路/奔跑/灯塔/河流/大海"),
        ("A A [A] /to steal/\n雨傘 雨伞 [yǔ sǎn] /umbrella/", "a/雨伞"),
        ("雨伞 120 n\n灯塔 45\n云计算\n凯特琳 nz\nT恤 3", "雨伞/灯塔/云计算/凯特琳/t恤"),
        ("雨伞、道路、奔跑\n灯塔", "雨伞/道路/奔跑/灯塔"),
        ("雨伞 道路 奔跑", "雨伞/道路/奔跑"),
        ("1、雨伞\n2、道路", "雨伞/道路"),
        ("雨伞\n吃一堑，长一智\n道路", "雨伞/吃一堑，长一智/道路"),
        ("# CC-CEDICT\n雨傘 雨伞 [yu3 san3] /umbrella/\n燈塔 灯塔 [deng1 ta3] /lighthouse/", "雨伞/灯塔"),
    ],
)
def test_a_word_list_gives_its_words(tmp_path, text, words):
    path, language = saved(tmp_path, {"list.txt": text}), ZH if max(text) > "\u3000" else EN
    assert read_words(path, language)[0]["word"].tolist() == words.split("/")
    assert read_whole_table(path, language)[1].str.lower().tolist() == words.split("/")


WORDS = st.lists(st.sampled_from(["road", "ice cream", "catch 22", "o'clock", "-ness"]), max_size=6)


@given(WORDS, st.sampled_from(["{0}", "{0} {1}", "{0}\t{1}", "{1}. {0}", "- {0}", "{1} {0}", "{0} {1} n"]))
def test_any_list_comes_back(folder, words, layout):
    words = ["cat", *words, "dog"]
    text = "# mine\r\n" + "\r\n".join(layout.format(word, number) for number, word in enumerate(words, 1))
    assert read_words(saved(folder(), {"list.txt": text}), EN)[0]["word"].tolist() == words


TEXTS = st.text("abé漢|\\#<&", min_size=1, max_size=6).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(TEXTS.filter(lambda text: "\\" not in text), TEXTS), min_size=1), st.integers(0, 5))
def test_what_a_format_writes_is_read_back(folder, pairs, kind):
    def escaped(signs):
        return [[text.translate(str.maketrans(signs)) for text in pair] for pair in pairs]

    sample = [
        stardict(pairs),
        stardict(tiny_files.each("m{text}\0", pairs), "", 64, packed=True),
        tiny_files.dictd(tiny_files.each("{word}\n {text}\n", pairs)),
        {"a.txt": "##name\tx\n" + tiny_files.lines("{word}\t{text}", escaped({"|": r"\|", "\\": r"\\"}))},
        {"a.txt": "#separator:comma\n#html:false\n" + tiny_files.lines("{word},{text}", pairs)},
        {"a.xml": tiny_files.wn_lmf(escaped({"&": "&amp;", "<": "&lt;"}))},
    ][kind]
    assert pairs_of(saved(folder(), sample)) == list(map(list, pairs))


@given(st.sampled_from(list(ENGLISH)), st.integers(0, 9999), st.binary(max_size=3), st.booleans())
def test_a_damaged_dictionary_gives_rows_or_a_message(folder, name, place, noise, cut):
    sample = dict(ENGLISH[name])
    content = as_bytes(sample[victim := list(sample)[place % len(sample)]])
    place %= len(content)
    path = saved(folder(), sample | {victim: content[:place] + noise + content[place + 1 :] * (not cut)})
    try:
        assert all(map(all, pairs_of(path)))
    except InputError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize("name", ["d.idx.gz", "d.dict.dz", ""])
def test_any_file_of_a_dictionary_or_its_folder_names_it(tmp_path, name):
    saved(tmp_path, stardict(PAIRS, packed=True))
    assert pairs_of(tmp_path / name) == PAIRS


@pytest.mark.parametrize("inner", ["# of paddles", "#separator:comma", "##name", "sep=;", "|---|---|"])
@pytest.mark.parametrize(
    ("top", "separator", "columns"),
    [
        ("#separator:tab\n# a comment\n", "\t", {}),
        ("#separator:semicolon\n", ";", {}),
        ("##name\tMine\n", "\t", {}),
        ("word,definition\n", ",", {}),
        ("word\tdefinition\n", "\t", {}),
        ("", "\t", {"word": 1, "definition": 2}),
    ],
)
def test_any_line_inside_quotes_is_text(tmp_path, top, separator, columns, inner):
    text = f'{top}kayak{separator}"a boat\n{inner}\nfor one"\nladle{separator}a spoon\n'
    table, _ = read_dictionary(saved(tmp_path, {"a.txt": text}), EN, Hints(columns))
    assert table["definition"].tolist() == [f"a boat {inner} for one", "a spoon"]


@pytest.mark.parametrize(
    "cell", ["<b>formal; R&D</b>&nbsp;", "**formal**; R&amp;D", "\x1b[1;32mformal; R&D\x1b[0m"]
)
def test_styled_labels_are_plain(tmp_path, cell):
    path = saved(tmp_path, {"a.tsv": f"word\tlabel\n\x1b[1mkayak\x1b[0m\t{cell}"})
    table, _ = read_table(path, EN, ["word", "label"], hints=Hints(encoding="utf-8"))
    assert table[["word", "label"]].to_numpy().tolist() == [["kayak", "formal"], ["kayak", "R&D"]]


def test_alternates_share_their_definition(tmp_path):
    path = saved(tmp_path, {"a.txt": "##name\tMine\nkayak|kaiak\ta boat"})
    assert pairs_of(path) == [["kayak", "a boat"], ["kaiak", "a boat"]]


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ({"a.json": json.dumps([{"mot": "a", "sens": "b"}])}, "Its fields are: 'mot', 'sens'"),
        ({"a.csv": ""}, "is empty"),
        ({"a.txt": "#separator:tab\nkayak;a boat"}, "'tab' does not separate its cells"),
        ({"a.csv": "Mot;Sens\na;b"}, "Its fields are: 'Mot', 'Sens'"),
        ({"a.csv": "word,definition\ncafé,it’s\n".encode() + b"a,b\xffc\n"}, "line 3: the byte 0xFF"),
        ({"a.csv": CSV.encode("utf-8-sig").replace(b"\n", b"\r") + b"a,\xe9"}, "line 4: the byte 0xE9"),
        ({"a.zip": zipped({"a.csv": CSV, "b.csv": CSV})}, "holds a.csv, b.csv"),
        ({"a.zip": zipped({"a.csv": CSV})[:-30]}, "not a whole zip"),
        ({"a.apkg": zipped({"collection.anki2": "", "media": "{}"})}, "Notes in Plain Text"),
        ({"d.ifo": stardict(PAIRS)["d.ifo"]}, "needs its .idx"),
        (stardict(PAIRS) | {"d.dict": "a"}, "ends before the article on 'kayak'"),
        (stardict(PAIRS) | {"d.idx": stardict(PAIRS[:1])["d.idx"]}, "counts 2 words"),
        ({"d.index": "kayak\tA\tB\n"}, "needs its .dict"),
        ({"d.idx": stardict(PAIRS)["d.idx"]}, "is not text"),
        (
            {"a.xml": '<!DOCTYPE a [<!ENTITY b "c">]><LexicalResource>&b;</LexicalResource>'},
            "declares the entity",
        ),
        ({"a.xml": '<?xml version="1.0"?><TEI/>'}, "only XML that lexkit reads is WN-LMF"),
        ({"a.xml": '<LexicalResource id="' + "a" * 1_500_000}, "bytes in one tag"),
    ],
    ids=range(17),
)
def test_a_message_names_the_file_and_the_cause(tmp_path, sample, message):
    with pytest.raises(InputError, match=message) as error:
        pairs_of(path := saved(tmp_path, sample))
    assert str(path) in str(error.value)


def test_a_bad_byte_in_chinese_or_in_a_given_encoding_has_its_line(tmp_path):
    path = saved(tmp_path, {"a.txt": "雨伞\n道路\n".encode() + "灯塔".encode()[1:]})
    with pytest.raises(InputError, match=r"a\.txt, line 3"):
        read_text(path, ZH)
    with pytest.raises(InputError, match=r"a\.txt, line 1"):
        read_words(path, ZH, Hints(encoding="ascii"))
