"""Dictionaries as they are published, from their files to the rows of a build."""

import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_own_files import chinese_sources, of, sources, write  # noqa: F401

import lexkit
import tiny_files
from lexkit import InputError, Language
from lexkit.cleaning._definitions import cleaned
from lexkit.files import Skipped, read_dictionary
from lexkit_recipes import annotate, build, build_en, build_zh
from tiny_files import ENGLISH, KAYAK, LADLE, PAIRS, SERVE, saved

COLUMNS = ["word", "definition"]
CASES = Path(__file__).parents[1] / "cases"


def rows_of(path, code="en", columns=COLUMNS):
    entries, _ = read_dictionary(path, Language.of(code), line_breaks=True)
    return cleaned(entries, Language.of(code), Skipped(path))[0][columns].fillna("").to_numpy().tolist()


def senses(cell, word="ladle", code="en", columns=("definition", "pos")):
    entries = pd.DataFrame([{"line": 1, "word": word, "definition": cell, "pos": "", "language": ""}])
    entries["usage"] = ""
    rows, _ = cleaned(entries, Language.of(code), Skipped(None))
    return ["|".join(filter(None, row)) for row in rows[list(columns)].fillna("").to_numpy().tolist()]


def own_rows(dataset, columns=COLUMNS):
    rows = dataset.table("definitions")
    return sorted(rows.loc[rows["source"].str.startswith("user-"), columns].to_numpy().tolist())


@pytest.mark.parametrize("name", ENGLISH)
def test_each_format_gives_plain_definitions(tmp_path, name):
    assert rows_of(saved(tmp_path, ENGLISH[name])) == PAIRS


@pytest.mark.parametrize("name", [name for name in ENGLISH if name not in ("zip", "stardict in a tar")])
def test_each_format_may_come_in_a_zip_that_macos_made(tmp_path, name):
    assert rows_of(saved(tmp_path, {"mine.zip": tiny_files.as_macos_zips(ENGLISH[name])})) == PAIRS


def test_gcide_gives_each_sense_to_its_own_headwords(tmp_path):
    path = saved(tmp_path, tiny_files.dictd(tiny_files.WEBSTER))
    assert rows_of(path, columns=[*COLUMNS, "pos", "usage"]) == [
        ["kayak", f"{KAYAK}.", "noun", ""],
        ["ladle", "To serve in a café.", "verb", "obsolete"],
        ["ladel", "To serve in a café.", "verb", "obsolete"],
        ["ladle board", "a float of a mill wheel.", "", ""],
    ]


def test_an_essay_in_dictd_gives_only_its_senses(tmp_path):
    history = "It has been in use for very many years. " * 10
    article = (
        f"ladle\n\n   1. <cookery> A deep spoon for soup.\n\n   {history}\n\n   2. A vessel for metal.\n"
    )
    assert rows_of(saved(tmp_path, tiny_files.dictd([("ladle", article)])), columns="definition") == [
        "(cookery) A deep spoon for soup.",
        "A vessel for metal.",
    ]


@pytest.mark.parametrize(
    ("kinds", "article"),
    [
        (
            "",
            "n<type>n</type><wordgroup><word>ladle</word><word>dipper</word></wordgroup>"
            f'<gloss>{LADLE}; "use a ladle"</gloss>\0n<type>v</type><gloss>{SERVE}</gloss>\0',
        ),
        ("n", f"<type>n</type><gloss>{LADLE}</gloss><type>v</type><gloss>{SERVE}</gloss>"),
        (
            "k",
            "<CK><YX><![CDATA[ladle]]></YX><CB><![CDATA[5leidl]]></CB><DX><![CDATA[n.]]></DX>"
            f"<JX><![CDATA[{LADLE}]]></JX><LY><![CDATA[Use it.]]></LY><DX>vt.</DX><JX>{SERVE}</JX></CK>",
        ),
        (
            "k",
            "<基本词义><单词词性><![CDATA[&I{n.}]]></单词词性>"
            "<解释项><![CDATA[a deep &L{spoon} for serving soup]]></解释项>"
            f"<单词词性><![CDATA[v.]]></单词词性><解释项><![CDATA[{SERVE}]]></解释项></基本词义>"
            "<继承用法><单词原型>ladler</单词原型><解释项>one who ladles</解释项></继承用法>",
        ),
        ("w", f"==Etymology==\nOld.\n===Noun===\n# {LADLE}\n#: Use it.\n===Verb===\n# {SERVE}"),
        (
            "x",
            f"<def><gr>n.</gr><deftext>{LADLE}</deftext><sr>dipper</sr></def><def><gr>v.</gr>{SERVE}</def>",
        ),
    ],
    ids=["wordnet fields", "wordnet", "powerword", "older powerword", "wiki", "xdxf"],
)
def test_each_kind_of_stardict_article_gives_its_senses(tmp_path, kinds, article):
    rows = rows_of(
        saved(tmp_path, tiny_files.stardict([("ladle", article)], kinds)), "en", ["definition", "pos"]
    )
    assert [(text, Language.of("en").tag(pos)) for text, pos in rows] == [(LADLE, "noun"), (SERVE, "verb")]


@pytest.mark.parametrize(
    ("title", "article", "expected"),
    [
        (
            "FreeDict+WikDict",
            "1. Kelle 2.\nGrande cuillère\n 3.\nOutil du fondeur\n2. Pranke, Pfote\nMain\n",
            ["de Kelle", "fr Grande cuillère", "fr Outil du fondeur", "de Pranke, Pfote", "fr Main"],
        ),
        ("FreeDict+WikDict", "Kelle\nGrande cuillère\n", ["de Kelle", "fr Grande cuillère"]),
        ("FreeDict", "1. Kelle\n2. Pfote\n", ["de Kelle", "de Pfote"]),
        (
            "Ding/FreeDict",
            'Kelle <fem>, Löffel <masc>\n      "une louche"  - eine Kelle\n   Note: Küche\n see: {louches}\n',
            ["de Kelle, Löffel"],
        ),
    ],
)
def test_freedict_keeps_translations_and_definitions_apart(tmp_path, title, article, expected):
    files = tiny_files.dictd(
        [("demilouche", f"demi-louche /də.mi luʃ/ /dmi.luʃ/ <n, fem>\n{article}")], title=title
    )
    path = saved(tmp_path, {f"freedict-fra-deu{name[1:]}": content for name, content in files.items()})
    rows = rows_of(path, "fr", ["word", "pos", "language", "definition"])
    assert list(map(" ".join, rows)) == [f"demi-louche noun {row}" for row in expected]


def test_an_alternate_is_not_defined_by_its_headword(tmp_path):
    sample = tiny_files.stardict([("kayak", f"<b>kayak</b><br>{KAYAK}")], "h", synonyms={"kaiak": 0})
    assert rows_of(saved(tmp_path, sample)) == [["kayak", KAYAK], ["kaiak", KAYAK]]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<p>a deep <b>spoon</b> for serving&nbsp;soup</p>", [LADLE]),
        (rf"n. {LADLE}\nv. {SERVE}", [f"{LADLE}|noun", f"{SERVE}|verb"]),
        (f"n. {LADLE}\nvt. & vi. {SERVE}", [f"{LADLE}|noun", f"{SERVE}|verb"]),
        (f"n. {LADLE}; v. t. {SERVE}", [f"{LADLE}|noun", f"{SERVE}|verb"]),
        (f"1. {LADLE} 2. {SERVE}", [LADLE, SERVE]),
        (f"(1) (noun) {LADLE}; (2) (verb) {SERVE}", [f"{LADLE}|noun", f"{SERVE}|verb"]),
        (f"a. {LADLE}\nb. {SERVE}", [LADLE, SERVE]),
        (f"(a) {LADLE}; (b) {SERVE}", [LADLE, SERVE]),
        (f"{LADLE} | {SERVE}", [LADLE, SERVE]),
        (f"{LADLE}<br>{SERVE}", [LADLE, SERVE]),
        (f"n. [C] {LADLE}<br>Example: Use a ladle.", [f"{LADLE}|noun"]),
        (f"n., {LADLE}", [f"{LADLE}|noun"]),
        (f"n {LADLE}", [f"{LADLE}|noun"]),
        (f"n. & v. {SERVE}", [f"{SERVE}|noun/verb"]),
        (f"Ladle: {LADLE}", [LADLE]),
        ("a deep spoon<br>for serving soup", [LADLE]),
        ("a **deep** [spoon](https://example.org) for serving soup[1]", [LADLE]),
        (f"{LADLE} {{{{rfex|en}}}}.", [f"{LADLE}."]),
        ("10<sup>3</sup> litres", ["10³ litres"]),
        (rf"{LADLE}\n{SERVE}", [LADLE, SERVE]),
        (f"<h1>Ladle</h1><i>noun</i> <ul><li>{LADLE}<p class='example'>Use it.</p></ul>", [f"{LADLE}|noun"]),
        ("a deep spoon\nfor serving soup", [LADLE]),
        ("{{lb|en|rare}} a '''deep''' [[spoon]] for {{l|en|serving}} [[broth|soup]]<ref>Cook</ref>", [LADLE]),
        ("{bc}a deep {it}spoon{/it} for {{c1::serving::verb}} soup [sound:a.mp3]", [LADLE]),
        ("Synonym of dipper (“a deep spoon”)", ["a deep spoon"]),
        *(
            (stub, [])
            for stub in ("Plural of ladle.", "{{plural of|en|ladle}}", "See Spoon.", "past tense of go")
        ),
        *((stub, []) for stub in ("See also: spoon", "the plural of ox", "past of go", "pl. of ox")),
        *((stub, []) for stub in ("(rare) alternative form of lade", "{{rfdef|en}}", "<img src='a.png'>")),
    ],
)
def test_a_cell_gives_its_senses(cell, expected):
    assert senses(cell) == expected


@pytest.mark.parametrize(
    "text",
    [
        "an atom whose charge is < 0 or > 0",
        "true if a<b and c>d",
        "R&D &notes at AT&T",
        "a way; a road",
        "1.5 litres, as in rule 2. of the game",
        "a.m. or p.m.",
        "a case such as Roe v. Wade",
        "see in one's mind",
        "contraction of the pupil",
        "informal term for the nose",
        "(of a horse) lame",
        r"the folder C:\new, or the escape \n",
        "ladle used for soup",
        "the set {1, 2} or the list a[i]",
        "3",
        "pl. spoons of iron",
        "the inflection of verbs",
        "iron | steel | 1 | 2",
        "the chance P(a | b), or 2**3 or 3**2",
    ],
)
def test_text_that_only_looks_like_markup_stays(text):
    assert senses(text) == [text]


SENSES = st.lists(st.sampled_from([KAYAK, LADLE, "less than < 3 & more"]), min_size=1, max_size=4)


@given(SENSES, st.sampled_from(["{}. ", "({}) ", "{}) "]), st.sampled_from([" ", "; ", "\n", r"\n", "<br/>"]))
def test_numbered_senses_come_back(texts, mark, gap):
    cell = gap.join(mark.format(number) + text for number, text in enumerate(texts, 1))
    assert senses(f"adj. {cell}") == [f"{text}|adj" for text in texts]


@given(st.lists(st.sampled_from([*"<>&;{}[]|()\n 1.'\"\\/", "n. ", "<b>", "{{", "}}", "of ", "see ", "词"])))
def test_any_cell_gives_filled_lines(pieces):
    for text in senses("".join(pieces), columns=["definition"]):
        assert text and text == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "词语,释义\n乾县,陕西的一个县\n乾安,吉林的县\n变徵,古代的音",
            "乾县 陕西的一个县 乾安 吉林的县 变徵 古代的音",
        ),
        (
            "詞語,釋義\n著急,心裡不安\n著名,很多人都知道\n洪鑪,乾燥的鑪",
            "着急 心里不安 著名 很多人都知道 洪鑪 干燥的鑪",
        ),
        ("词语,释义\n著急,不安\n名著,有名的书", "着急 不安 名著 有名的书"),
        ("词语,释义\n雨伞,yǔsǎn 挡雨的用具\n咖啡,café au lait", "雨伞 挡雨的用具 咖啡 café au lait"),
        ('[{"ci": "雨伞", "explanation": "〈名〉①挡雨的用具：打～。②见“伞”。"}]', "雨伞 挡雨的用具。"),
        ("# CC-CEDICT\n雨傘 雨伞 [yu3 san3] /umbrella/CL:把[ba3]/brolly/", "雨伞 umbrella 雨伞 brolly"),
    ],
)
def test_chinese_dictionaries(tmp_path, text, expected):
    assert " ".join(map(" ".join, rows_of(write(tmp_path, "mine.txt", text), "zh"))) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "word,translation\nkayak,n. 独木舟\\n[体] 皮艇\nladle,a spoon", "zh zh en"),
        ("en", "word,meaning\nkayak,un bateau étroit que l'on mène à la pagaie", "fr"),
        ("en", "word,meaning\ncat,кошка\ndog,собака", "ru ru"),
        ("en", "word,meaning\nkayak,小さいふね", "ja"),
        ("en", "word,meaning\ncat,Felis catus\nwater,H2O", "en en"),
        ("en", "##targetLang\tSpanish\ncat\tgato", "es"),
        ("en", tiny_files.wn_lmf(PAIRS[:1], '<Definition language="fra">bateau</Definition>'), "en fr"),
        ("fr", f"word,meaning\nlouche,{LADLE}", "en"),
        ("fr", "word,meaning\nlouche,grande cuillère", "fr"),
        ("zh", "word,meaning\n雨伞,umbrella\n灯塔,指路的高塔\n基因,DNA", "en zh zh"),
        ("ja", "word,meaning\n傘,雨具", "ja"),
    ],
)
def test_a_definition_has_its_language(tmp_path, code, text, expected):
    assert rows_of(write(tmp_path, "mine.txt", text), code, "language") == expected.split()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A build with a StarDict dictionary, a bilingual one and labels as `annotate` writes them."""
    folder = tmp_path_factory.mktemp("built")
    pairs = [
        ("kayak", f"<b>{KAYAK}</b>"),
        ("ladle", f"n. {LADLE}<br>v. {SERVE}"),
        ("ladles", "plural of ladle"),
    ]
    files = [
        saved(folder, tiny_files.stardict(pairs, "h", synonyms={"kaiak": 0})),
        write(folder, "ecdict.csv", "word,translation\nkayak,独木舟\n"),
    ]
    labels = {"register": write(folder, "register.csv", "word,register\nkayak,formal; old\n")}
    return build_en(folder / "en", dictionary=files, labels=labels)


def test_a_build_has_the_clean_rows_and_counts_its_changes(built):
    assert own_rows(built, [*COLUMNS, "language"]) == [
        ["kaiak", KAYAK, "en"],
        ["kayak", KAYAK, "en"],
        ["kayak", "独木舟", "zh"],
        ["ladle", LADLE, "en"],
        ["ladle", SERVE, "en"],
    ]
    assert of(built, "pos", "ladle") + of(built, "register", "kayak") == ["noun", "verb", "formal", "old"]
    record = built.manifest["sources"]["user-dictionary"]
    assert record["cleaned"] == {"HTML removed": 3, "split into senses": 1, "parts of speech moved": 2}
    assert record["skipped"] == {"its sense only points to another word": 1}
    assert any("recorded with the language zh" in note for note in built.manifest["notes"])


@pytest.mark.parametrize(
    "name", ["anki with its own columns first", "stardict", "dictd", "wn-lmf", "markdown", "zip"]
)
def test_annotate_reads_them_too(built, tmp_path, name):
    table = annotate(built, saved(tmp_path, ENGLISH[name]))
    assert table["matched_word"].tolist() == ["kayak", "ladle"]


@pytest.mark.parametrize(("name", "case"), json.loads((CASES / "expected.json").read_bytes()).items())
def test_each_case_gives_its_rows(request, cli, tmp_path, name, case):
    """The files are model-written, in the shapes of published dictionaries."""
    command, option = case["command"].split()
    if command == "build-zh":  # Its mirror takes the place of the English one.
        request.getfixturevalue("chinese_sources")
    assert cli(command, option, CASES / name, "--out", tmp_path / "out").exit_code == 0
    dataset = lexkit.load(tmp_path / "out")
    found = sorted(dataset.table("words")["word"]) if option == "--words" else own_rows(dataset)
    assert found == sorted(case["gives"])


def test_an_option_keeps_the_text_as_it_is(cli, tmp_path):
    file = write(tmp_path, "mine.csv", "word,definition\nladles,plural of <b>ladle</b>\n")
    command = ["build", "xx", "--out", tmp_path / "xx", "--dictionary", file]
    assert "--no-clean keeps the text" in cli(*command).stderr and not (tmp_path / "xx").exists()
    assert cli(*command, "--no-clean").exit_code == 0
    assert own_rows(lexkit.load(tmp_path / "xx")) == [["ladles", "plural of <b>ladle</b>"]]


def test_other_recipes_keep_the_language_too(tmp_path, chinese_sources):  # noqa: F811
    cedict = write(tmp_path, "mine.u8", "雨傘 雨伞 [yu3 san3] /umbrella/\n")
    assert own_rows(build_zh(tmp_path / "zh", dictionary=cedict), "language") == ["en"]
    french = write(tmp_path, "mine.csv", f"word,definition\nlouche,{LADLE}\n")
    assert own_rows(build("xx", tmp_path / "xx", dictionary=french), "language") == ["en"]
    with pytest.raises(InputError, match="its words are Chinese"):
        build_en(tmp_path / "en", dictionary=cedict)


def test_a_build_withholds_the_test_queries_that_a_dictionary_quotes(built, tmp_path):
    queries = built.table("queries")
    quoted = queries.loc[queries["test_set"].isin(["unseen", "description"]), "query"].tolist()
    entries = {f"copy{'y' * number}": f"{text.upper()}." for number, text in enumerate(quoted)} | dict(PAIRS)
    dataset = build_en(tmp_path / "en", dictionary=write(tmp_path, "mine.json", json.dumps(entries)))
    splits = dict(dataset.table("definitions").query("source == 'user-dictionary'")[["word", "split"]].values)
    assert len(quoted) > 1 and lexkit.validate(dataset) == []
    assert splits == dict.fromkeys(entries, "withheld") | dict.fromkeys(dict(PAIRS), "train")
